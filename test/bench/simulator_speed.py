#!/usr/bin/env python3
"""Times the programs of test/kernels by `kzig launch --time`: the simulator against PoCL, and the emulator against it.

Each figure is the least of several runs, in which the ways take turns. Run `./build.sh test` first, which installs PoCL
and numpy, and then this with build/python/bin/python.
"""

import re
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "runner"))

from harness import parser
from kernel_case import Case
from kernels import launch, load_cases
from spirv_drivers import SpirvDrivers

EMULATED_CHIPS = ("sm_90", "gfx1100", "gfx942")


@dataclass(frozen=True)
class Table:
    ways: dict[str, list[str]]
    """The flags of each column."""
    ratios: list[tuple[str, str]]


TABLES = {
    "sim": Table(
        {"PoCL": ["-O", "fast", "--device", "opencl"], "sim": ["-O", "fast"], "checked sim": ["-O", "safe"]},
        [("sim", "PoCL"), ("checked sim", "sim")],
    ),
    "emu": Table(
        {
            f"{device} {chip}": ["-O", "fast", "--device", device, "-mcpu", chip]
            for chip in EMULATED_CHIPS
            for device in ("sim", "emu")
        },
        [(f"emu {chip}", f"sim {chip}") for chip in EMULATED_CHIPS],
    ),
}


def milliseconds(kzig: Path, source: Path, case: Case, flags: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        printed = launch(kzig, source, case, [*flags, "--time"], Path(folder)).expect_status(0).stdout
    return float(re.findall(r"time: (\S+) ms", printed)[0])


def print_ratios(rows: dict[str, dict[str, float]], way: str, base: str) -> None:
    ratios = {name: row[way] / row[base] for name, row in rows.items()}
    mean, worst = statistics.geometric_mean(ratios.values()), max(ratios, key=ratios.__getitem__)
    total = sum(row[way] for row in rows.values()) / sum(row[base] for row in rows.values())
    print(f"{way} over {base}: geometric mean {mean:.2f}, in all {total:.2f}, most {ratios[worst]:.2f} ({worst})")


def print_table(kzig: Path, table: Table, cases: dict[Path, Case], runs: int) -> None:
    print(f"{'ms':12}", *(f"{way:>12}" for way in table.ways))
    rows = {}
    for source, case in cases.items():
        rounds = [[milliseconds(kzig, source, case, flags) for flags in table.ways.values()] for _ in range(runs)]
        row = rows[source.stem] = dict(zip(table.ways, map(min, zip(*rounds, strict=True)), strict=True))
        print(f"{source.stem:12}", *(f"{time:12.2f}" for time in row.values()), flush=True)
    for way, base in table.ratios:
        print_ratios(rows, way, base)


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--only", choices=TABLES, help="print one of the two tables")
    flags.add_argument("--scale", type=int, default=8, help="makes the inputs larger; default: 8")
    flags.add_argument("--runs", type=int, default=3)
    args = flags.parse_args()
    if args.only != "emu" and not SpirvDrivers(args.kzig).has("opencl"):
        sys.exit(1)
    cases = load_cases(args.names or ["programs/"], args.scale)
    for name in [args.only] if args.only else TABLES:
        print_table(args.kzig, TABLES[name], cases, args.runs)


if __name__ == "__main__":
    main()
