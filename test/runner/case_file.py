"""Reads and rewrites the closing comment of a file in test/cases."""

from dataclasses import dataclass
from pathlib import Path

from harness import Failure, decode, encode

OPTIONS = ("target", "mode", "flags", "command", "function")
DEFAULT_CHIPS = {"nvptx64-cuda": "sm_90", "amdgcn-amdhsa": "gfx1100"}


@dataclass(frozen=True)
class Case:
    path: Path
    # The file up to the newline that ends the last option.
    head: str
    kind: str
    options: dict[str, str]
    expected: list[str]

    def variants(self) -> list[list[str]]:
        """The flags of each compilation, for every target in every mode."""
        variants = []
        for target in self.options.get("target", "x86_64-linux").split(","):
            triple, _, chip = target.partition(":")
            for mode in self.options.get("mode", "debug").split(","):
                cpu = chip or DEFAULT_CHIPS.get(triple, "baseline")
                variants.append(["-target", triple, "-mcpu", cpu, "-O", mode, *self.options.get("flags", "").split()])
        return variants

    def rewrite(self, expected: list[str]) -> None:
        ending = "\r\n" if self.head.endswith("\r") else "\n"
        comment = "".join(f"// {line}".rstrip() + ending for line in (["", *expected] if expected else []))
        self.path.write_bytes(encode(f"{self.head}\n{comment}"))


def read_case(path: Path) -> Case:
    lines = decode(path.read_bytes()).rstrip("\n").split("\n")
    start = len(lines)
    while start > 0 and lines[start - 1].startswith("//"):
        start -= 1
    comment = [line.removeprefix("//").removeprefix(" ").rstrip() for line in lines[start:]]
    if not comment or not comment[0]:
        raise Failure("the file does not end in a comment that gives its kind")
    header_size = [*comment, ""].index("")
    options = {}
    for line in comment[1:header_size]:
        name, equals, value = line.partition("=")
        if not equals or name not in OPTIONS:
            raise Failure(f"'{line}' is not one of the options {', '.join(OPTIONS)}")
        options[name] = value
    return Case(path, "\n".join(lines[: start + header_size]), comment[0], options, comment[header_size + 1 :])
