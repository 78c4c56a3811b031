"""Turns the chips and features of Zig's std/Target/FAMILY.zig into the C++ tables of chips.cpp.

Usage: chip_tables.py OUTPUT FAMILY.zig...
"""

import re
import sys
from pathlib import Path

IDENTIFIER = r'(?:@")?(\w+)"?'
ROW = r'.*?\.llvm_name = (?:null|"([^"]+)"),.*?featureSet\(&\[_\]Feature\{(.*?)\}\)'
FEATURE = re.compile(rf"result\[@backingInt\(Feature\.{IDENTIFIER}\)\] = " + ROW, re.DOTALL)
CHIP = re.compile(rf"pub const {IDENTIFIER}: CpuModel = " + ROW, re.DOTALL)


def tables(source: Path) -> str:
    """A feature's index is its value in Zig, and chips are sorted by name. Lists of features share one array."""
    text = source.read_text(encoding="utf-8")
    names = re.findall(IDENTIFIER, text.partition("pub const Feature = enum {")[2].partition("}")[0])
    described = {feature[0]: feature for feature in FEATURE.findall(text)}
    chips = sorted(CHIP.findall(text))
    if not chips or described.keys() != set(names):
        sys.exit(f"{source}: expected chips, and a description of each member of the Feature enum")
    features = [described[name] for name in names]
    index_of = {name: index for index, (name, _, _) in enumerate(features)}
    prefix = "k" + source.stem.capitalize()
    indices: list[int] = []

    def row(name: str, llvm_name: str, members: str) -> str:
        start = len(indices)
        indices.extend(index_of[member] for member in re.findall(rf"\.{IDENTIFIER}", members))
        return f'    {{"{name}", "{llvm_name}", {{{prefix}Lists + {start}, {len(indices) - start}}}}},\n'

    feature_rows = "".join(row(*feature) for feature in features)
    chip_rows = "".join(row(*chip) for chip in chips)
    return (
        f"constexpr uint16_t {prefix}Lists[] = {{{', '.join(map(str, indices))}}};\n"
        f"constexpr Feature {prefix}Features[] = {{\n{feature_rows}}};\n"
        f"constexpr Chip {prefix}Chips[] = {{\n{chip_rows}}};\n"
        f"static_assert(std::size({prefix}Features) <= FeatureSet::kCapacity);\n"
    )


def main() -> None:
    output, *sources = map(Path, sys.argv[1:])
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text("".join(map(tables, sources)), encoding="utf-8")


if __name__ == "__main__":
    main()
