"""Writes the C++ definitions of the files that a header declares, so that they become part of the executable.

Usage: embed.py OUTPUT ROOT HEADER NAME=PATH... NAME[]=PATH...

HEADER is as `#include` spells it, and names the namespace: `a/b.h` declares `kzig::a::b`. Each NAME is a `File` there,
and each NAME[] a span of them, in order of path.
"""

import sys
from collections import defaultdict
from pathlib import Path


def literal(data: bytes) -> str:
    def character(byte: int) -> str:
        return chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\?' else f"\\{byte:03o}"

    lines = data.splitlines(keepends=True) or [b""]
    return "\n".join('"' + "".join(map(character, line)) + '"' for line in lines) + "sv"


def initializer(path: Path, root: Path) -> str:
    return f"{{{literal(bytes(path.relative_to(root)))},\n{literal(path.read_bytes())}}}"


def definition(name: str, files: list[str]) -> str:
    if not name.endswith("[]"):
        return f"const File {name} = {files[0]};"
    span = name.removesuffix("[]")
    return f"constexpr File {span}List[] = {{{','.join(files)}}};\nconst std::span<const File> {span} = {span}List;"


def main() -> None:
    output, root, header = map(Path, sys.argv[1:4])
    files = defaultdict(list)
    for argument in sorted(sys.argv[4:]):
        name, _, path = argument.partition("=")
        files[name].append(initializer(Path(path), root))
    lines = [
        f'#include "{header}"',
        f"namespace kzig::{'::'.join(header.with_suffix('').parts)} {{",
        "using namespace std::string_view_literals;",
        *(definition(name, initializers) for name, initializers in files.items()),
        "}",
    ]
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text("\n".join(lines) + "\n", encoding="ascii")


if __name__ == "__main__":
    main()
