"""The fixture of the command-line tests."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import Outcome, encode, execute


@dataclass(frozen=True)
class Shell:
    """An empty folder in which a test writes files and runs commands."""

    program: Path
    folder: Path

    def write(self, name: str, text: str) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(encode(text))

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def files(self) -> list[str]:
        return sorted(path.name for path in self.folder.iterdir())

    def run(self, *command: str | Path, status: int = 0, stdin: str = "") -> Outcome:
        return execute(command, self.folder, stdin).expect_status(status)

    def kzig(self, *arguments: str, status: int = 0, stdin: str = "") -> Outcome:
        return self.run(self.program, *arguments, status=status, stdin=stdin)

    def refuses(self, *arguments: str, saying: str) -> None:
        """kzig must fail with an error that matches `saying`, and write nothing."""
        before = self.files()
        stderr = self.kzig(*arguments, status=1).stderr
        assert re.search(f"error: .*{saying}", stderr), stderr
        assert self.files() == before

    def says(self, message: str, *arguments: str, under: Sequence[str] = ()) -> None:
        """kzig must fail with this error alone, in which `...` stands for any part of the line, and write nothing.

        `under` is a command that runs it, such as `env`.
        """
        before = self.files()
        stderr = self.run(*under, self.program, *arguments, status=1).stderr
        assert re.fullmatch(".*".join(map(re.escape, f"error: {message}\n".split("..."))), stderr), stderr
        assert self.files() == before
