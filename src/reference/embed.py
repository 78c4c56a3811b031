"""Writes the C++ definitions of what embedded.h declares.

Usage: embed.py OUTPUT ROOT SOURCE...
"""

import sys
from pathlib import Path

SINGLE_FILES = {
    "kFinishedPage": "doc/reference.md",
    "kHtmlTemplate": "src/reference/page.html",
    "kStyleSheet": "src/reference/page.css",
    "kScript": "src/reference/page.js",
}


def literal(data: bytes) -> str:
    def character(byte: int) -> str:
        return chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\?' else f"\\{byte:03o}"

    lines = data.splitlines(keepends=True) or [b""]
    return "\n".join('"' + "".join(map(character, line)) + '"' for line in lines) + "sv"


def initializer(path: Path, root: Path) -> str:
    return f"{{{literal(bytes(path.relative_to(root)))},\n{literal(path.read_bytes())}}}"


def main() -> None:
    output, root, *sources = map(Path, sys.argv[1:])
    lines = [
        '#include "reference/embedded.h"',
        "namespace kzig::reference::embedded {",
        "using namespace std::string_view_literals;",
        "constexpr File kSourceList[] = {",
        *(initializer(source, root) + "," for source in sorted(sources)),
        "};",
        "const std::span<const File> kSources = kSourceList;",
        *(f"const File {name} = {initializer(root / path, root)};" for name, path in SINGLE_FILES.items()),
        "}",
    ]
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text("\n".join(lines) + "\n", encoding="ascii")


if __name__ == "__main__":
    main()
