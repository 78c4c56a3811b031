#!/usr/bin/env python3
"""Compiles the behaviour suite and the test kernels to DXIL, and has Microsoft's validator judge every module.

The validator runs under Wine, and the first run installs both. A name that ends in .dxil is a file to validate instead.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from behavior import SUITE, topics
from harness import ROOT, Failure, decode, execute, is_selected, parser, run_all
from kernels import load_cases, suits

HOME = ROOT / "build/dxil"
TARGET = ["-target", "dxil-direct3d"]
WINE_SETTINGS = {
    "WINEPREFIX": str(HOME / "wine"),
    "WINEDEBUG": "-all",
    # Wine would offer to install these.
    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
}

Command = list[str | Path]


def verdicts(folder: Path, names: list[str]) -> dict[str, str | None]:
    """What is wrong with each of the folder's files, if anything. One process judges them all."""
    # Wine's server outlives the process, and would hold a pipe open.
    with tempfile.TemporaryFile() as output:
        status = subprocess.run(
            ["wine", HOME / "validator.exe"],
            cwd=folder,
            env=os.environ | WINE_SETTINGS,
            input="".join(f"{name}\n" for name in names).encode(),
            stdout=output,
            stderr=output,
            check=False,
        ).returncode
        output.seek(0)
        text = decode(output.read()).replace("\r\n", "\n")
    found: dict[str, str | None] = dict.fromkeys(names, f"the validator ended with status {status}\n{text[-1000:]}")
    for verdict, name, reasons in re.findall(r"(?ms)^(valid|invalid) (.*?)\n(.*?)(?=^(?:in)?valid |\Z)", text):
        found[name] = None if verdict == "valid" else reasons
    return found


def builds_of(kzig: Path, source: Path, folder: Path) -> Iterator[tuple[str, Command]]:
    """One for each of the file's kernels. A module for Vulkan holds them all, so that says which there are."""
    info = folder / "kernels.json"
    ask: Command = [kzig, "build-obj", source, "-target", "spirv64-vulkan", "-O", "fast", "-fno-emit-bin"]
    execute([*ask, f"-femit-kernel-info={info}"], folder).expect_status(0)
    for kernel in json.loads(info.read_text())["kernels"]:
        size = ",".join(map(str, kernel["group_size"] or (8, 4, 2)))
        yield (
            kernel["name"],
            ["build-obj", source, "--kernel", kernel["name"], "--group-size", size, "--shared", "1024"],
        )


def commands(kzig: Path, names: list[str], folder: Path) -> Iterator[tuple[str, Command]]:
    """Each makes one module, given a mode and an output."""
    for topic in topics():
        if topic != SUITE and is_selected(name := f"behavior/{topic.stem}", names):
            yield name, ["test", topic, "--test-no-exec"]
    for source, case in load_cases([], 1).items():
        if suits(source, "dxil") and is_selected(name := f"kernels/{source.parent.name}/{source.stem}", names):
            size = ",".join(map(str, case.group_size))
            yield name, ["build-obj", source, "--kernel", case.kernel, "--group-size", size]
    for source in sorted([*ROOT.glob("test/dxil/*.zig"), *ROOT.glob("test/gpu/*.zig")]):
        if "export fn" in source.read_text() and is_selected(name := f"{source.parent.name}/{source.stem}", names):
            for kernel, build in builds_of(kzig, source, folder):
                yield f"{name}.{kernel}", build
                yield f"{name}.{kernel} with subnormals", [*build, "-mcpu", "generic+denorm_preserve"]


def compile_module(command: Command, module: Path) -> None:
    execute([*command, *TARGET, "--verify-air", f"-femit-bin={module}"], module.parent).expect_status(0)


def require_valid(reasons: str | None) -> None:
    if reasons is not None:
        raise Failure(reasons)


def main() -> int:
    flags = parser(__doc__)
    flags.add_argument("--modes", default="debug,fast", help="default: %(default)s")
    args = flags.parse_args()
    given = [name for name in args.names if name.endswith(".dxil")]
    if missing := [name for name in given if not Path(name).is_file()]:
        flags.error(f"no such file: {', '.join(missing)}")
    if subprocess.run([ROOT / "test/dxil/install_validator.sh"], check=False).returncode != 0:
        return 1

    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        makers: dict[str, Callable[[Path], object]] = {name: partial(shutil.copyfile, name) for name in given}
        for name, command in commands(args.kzig, args.names, folder):
            for mode in args.modes.split(","):
                makers[f"{name} in {mode}"] = partial(compile_module, [args.kzig, *command, "-O", mode])
        files = {name: folder / f"{number}.dxil" for number, name in enumerate(makers)}

        def make(name: str) -> None:
            makers[name](files[name])

        print("Compiling", flush=True)
        status = run_all({name: partial(make, name) for name in makers}, args.jobs)
        print("Validating", flush=True)
        made = {name: file.name for name, file in files.items() if file.exists()}
        found = verdicts(folder, list(made.values()))
        return status | run_all({name: partial(require_valid, found[file]) for name, file in made.items()}, 1)


if __name__ == "__main__":
    sys.exit(main())
