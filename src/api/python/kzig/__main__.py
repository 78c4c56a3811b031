"""The `kzig` command."""

import os
import signal
import sys
from typing import NoReturn

from kzig._native import BUNDLED_LIBRARY


def main() -> NoReturn:
    """Becomes the compiler. The wheel's library is also that program, so that LLVM is there only once."""
    # Python ignores these, and a new program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(BUNDLED_LIBRARY, ["kzig", *sys.argv[1:]])


if __name__ == "__main__":
    main()
