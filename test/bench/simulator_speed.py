#!/usr/bin/env python3
"""Times the programs of test/kernels on the simulator and on PoCL, by `kzig launch --time`.

Each figure is the least of several runs. Run `./build.sh test` first, which installs PoCL and numpy, and then this
with build/python/bin/python.
"""

import re
import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "runner"))

from harness import parser
from kernel_case import Case
from kernels import launch, load_cases
from spirv_drivers import SpirvDrivers

WAYS = {
    "PoCL": ["-O", "fast", "--device", "opencl"],
    "simulator": ["-O", "fast"],
    "checked": ["-O", "safe"],
}


def milliseconds(kzig: Path, source: Path, case: Case, flags: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        printed = launch(kzig, source, case, [*flags, "--time"], Path(folder)).expect_status(0).stdout
    return float(re.findall(r"time: (\S+) ms", printed)[0])


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--scale", type=int, default=8, help="makes the inputs larger; default: 8")
    flags.add_argument("--runs", type=int, default=3)
    args = flags.parse_args()
    if not SpirvDrivers(args.kzig).has("opencl"):
        sys.exit(1)

    print(f"{'ms':12}", *(f"{way:>10}" for way in WAYS))
    over_pocl, checks = [], []
    for source, case in load_cases(args.names or ["programs/"], args.scale).items():
        rounds = [[milliseconds(args.kzig, source, case, way) for way in WAYS.values()] for _ in range(args.runs)]
        pocl, simulator, checked = map(min, zip(*rounds, strict=True))
        print(f"{source.stem:12} {pocl:10.2f} {simulator:10.2f} {checked:10.2f}", flush=True)
        over_pocl.append(simulator / pocl)
        checks.append(checked / simulator)
    print(f"The simulator takes {statistics.geometric_mean(over_pocl):.2f} times PoCL's time (geometric mean).")
    print(f"With its checks it takes {statistics.geometric_mean(checks):.2f} times its own.")


if __name__ == "__main__":
    main()
