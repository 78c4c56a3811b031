"""Fails if a switch over ZIR's or AIR's instructions has a `default`, which would hide a new one from the compiler."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# clang-format puts a switch's labels two columns in, and its closing brace under its keyword.
SWITCH = re.compile(r"(?ms)^(?=(?P<indent> *)switch \([^\n]*\{\n(?P<body>.*?)^(?P=indent)\})")


def main() -> int:
    faults = []
    for path in sorted((ROOT / "src").rglob("*.cpp")):
        source = path.read_text(encoding="utf-8")
        for switch in SWITCH.finditer(source):
            label = f"(?m)^{switch['indent']}  "
            # SPIR-V's own instructions are named as in Op::OpLoad.
            is_over_ours = re.search(rf"{label}case (\w+::)?\w*Op::[a-z]", switch["body"])
            if is_over_ours and re.search(f"{label}default:", switch["body"]):
                line = source.count("\n", 0, switch.start()) + 1
                faults.append(f"{path.relative_to(ROOT)}:{line}: use a group of air/op_groups.h, or a table")
    print("\n".join(faults) or "no switch over instructions has a default")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
