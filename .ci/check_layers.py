"""Checks that includes point one way between the folders of src/, and that LLVM stays in the back end."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[1] / "src"

# A layer may include itself, the layers listed for it, and whatever those may include. A folder that is not
# listed belongs to the nearest one above it.
LAYERS: dict[str, tuple[str, ...]] = {
    "support": (),
    "target": ("support",),
    "syntax": ("target",),
    "zir": ("syntax",),
    "astgen": ("zir",),
    "pool": ("astgen",),
    "air": ("pool",),
    "sema": ("air",),
    "abi": ("target",),
    "arrays": ("abi",),
    "codegen": ("air",),
    "codegen/c": ("codegen",),
    "codegen/ir": ("target",),
    "codegen/legalize": ("codegen/ir", "abi"),
    "codegen/spirv": ("codegen/legalize",),
    "codegen/dxil": ("codegen/legalize",),
    "codegen/wgsl": ("codegen/legalize",),
    "codegen/llvm": ("codegen", "codegen/spirv", "codegen/dxil", "codegen/wgsl"),
    "link": ("target",),
    "compiler": ("sema", "codegen/c", "codegen/llvm", "link"),
    "runtime": ("abi",),
    "runtime/drivers": ("runtime",),
    "sim": ("runtime/drivers", "codegen/llvm"),
    "api": ("arrays", "compiler", "sim"),
    "reference": ("compiler",),
    "cli": ("arrays", "reference", "sim"),
}
# The topics within these folders call one another, and only the layer itself may include them.
PRIVATE = re.compile(r"sema/\w+/|codegen/legalize/(flow|memory|types)/")
# The writers share two analyses with the passes.
SHARED = {"codegen/legalize/flow/convergence.h", "codegen/legalize/memory/access.h"}

LLVM_USERS = (
    "codegen/ir",
    "codegen/legalize",
    "codegen/spirv",
    "codegen/dxil",
    "codegen/wgsl",
    "codegen/llvm",
    "link",
    "sim",
)
# llvm-c/Types.h only names opaque handles, so a layer's interface may show it to those above.
LLVM_HEADER = re.compile(r"(?!llvm-c/Types\.h)(llvm|llvm-c|lld)/")

INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)', re.MULTILINE)


def layer_of(name: str) -> str | None:
    return next((str(folder) for folder in Path(name).parents if str(folder) in LAYERS), None)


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
    layer = layer_of(str(path.relative_to(SOURCES)))
    if layer is None:
        yield "it is in no layer"
        return
    for quote, name in includes_of(path):
        other = layer_of(name)
        if (LLVM_HEADER.match(name) or name in with_llvm) and layer not in LLVM_USERS:
            yield f"{name} brings in LLVM, which only {', '.join(LLVM_USERS)} may use"
        if (quote == '"' or other is not None) and other not in visible_from(layer):
            yield f"{layer} may not include {name}"
        elif other != layer and PRIVATE.match(name) and name not in SHARED:
            yield f"{name} is private to {other}"


def main() -> int:
    paths = [path for path in sorted(SOURCES.rglob("*")) if path.suffix in (".h", ".cpp", ".def")]
    with_llvm = llvm_headers(paths)
    faults = [f"{path.relative_to(SOURCES.parent)}: {fault}" for path in paths for fault in faults_in(path, with_llvm)]
    print("\n".join(faults) or f"the includes of {len(paths)} files point one way")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
