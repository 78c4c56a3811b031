"""Checks that includes point one way between the folders of src/, and that LLVM stays in the back end."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[1] / "src"

# A layer may include itself, the layers listed for it, and whatever those may include.
LAYERS: dict[str, tuple[str, ...]] = {
    "support": (),
    "target": ("support",),
    "syntax": ("target",),
    "zir": ("syntax",),
    "astgen": ("zir",),
    "pool": ("astgen",),
    "air": ("pool",),
    "sema": ("air",),
    "codegen": ("air",),
    "link": ("codegen",),
    "device": ("link",),
    "driver": ("sema", "device"),
}
LLVM_USERS = ("codegen", "link", "device")
# llvm-c/Types.h only names opaque handles, so a layer's interface may show it to the driver.
LLVM_HEADER = re.compile(r"(?!llvm-c/Types\.h)(llvm|llvm-c|lld)/")

INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)', re.MULTILINE)


def visible_from(layer: str) -> set[str]:
    return {layer}.union(*map(visible_from, LAYERS[layer]))


def includes_of(path: Path) -> list[tuple[str, str]]:
    """Each is the opening quote or bracket, and the name."""
    return INCLUDE.findall(path.read_text(encoding="utf-8"))


def llvm_headers(paths: list[Path]) -> set[str]:
    """The project's own headers that bring in LLVM's, at any depth."""
    includes = {str(path.relative_to(SOURCES)): [name for _, name in includes_of(path)] for path in paths}
    found: set[str] = set()
    while more := {
        header
        for header, names in includes.items()
        if header not in found and any(name in found or LLVM_HEADER.match(name) for name in names)
    }:
        found |= more
    return found


def faults_in(path: Path, with_llvm: set[str]) -> Iterator[str]:
    layer = path.relative_to(SOURCES).parts[0]
    if layer not in LAYERS:
        yield f"'{layer}' is not a layer"
        return
    for quote, name in includes_of(path):
        folder = name.split("/")[0]
        if (LLVM_HEADER.match(name) or name in with_llvm) and layer not in LLVM_USERS:
            yield f"{name} brings in LLVM, which only {', '.join(LLVM_USERS)} may use"
        if (quote == '"' or folder in LAYERS) and folder not in visible_from(layer):
            yield f"{layer} may not include {name}"


def main() -> int:
    paths = [path for path in sorted(SOURCES.rglob("*")) if path.suffix in (".h", ".cpp", ".def")]
    with_llvm = llvm_headers(paths)
    faults = [f"{path.relative_to(SOURCES.parent)}: {fault}" for path in paths for fault in faults_in(path, with_llvm)]
    print("\n".join(faults) or f"the includes of {len(paths)} files point one way")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
