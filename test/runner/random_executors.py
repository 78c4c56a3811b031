"""Runs a module of random programs on the host or on a device."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness import ROOT, Failure, execute
from random_programs import inputs
from random_programs.writer import Program

SUPPORT = ROOT / "test/random"

# Wrong code may loop for ever, and then does so again in each half of its module.
CPU_SECONDS = 60


@dataclass(frozen=True)
class Rotation:
    """The chips and modes that modules take in turn. The lengths have few common factors, so that all pairs meet."""

    device: str | None
    chips: tuple[str | None, ...]
    modes: tuple[str, ...]
    target: str | None = None
    """Where neither the device nor the chip implies it."""
    has_wide_atomics: bool = True


# The host in `debug` shares no optimiser with the others, and would stop at illegal behaviour.
ROTATIONS = {
    "host": Rotation(None, (None,), (*["debug"] * 12, "fast")),
    "sim": Rotation("sim", ("sm_90", "gfx1100", "sm_75", "gfx942"), ("fast", "debug", "fast", "small", "fast")),
    "ptx": Rotation("emu", ("sm_90", "sm_75"), ("fast", "debug", "fast", "safe", "fast", "debug", "small")),
    "amd": Rotation("emu", ("gfx1100", "gfx942"), ("fast", "fast", "debug", "fast", "small", "debug", "safe")),
    "vulkan": Rotation("vulkan", (None,), ("fast", "debug", "fast", "fast", "small", "fast", "fast", "fast", "safe")),
    "opencl": Rotation("opencl", (None,), ("fast", "debug", "fast")),
    "dxil": Rotation("emu", (None,), ("fast", "debug", "fast", "small", "safe"), "dxil-direct3d"),
    "wgsl": Rotation("webgpu", (None,), ("fast", "fast", "debug", "small", "fast", "safe"), has_wide_atomics=False),
}


def write_module(programs: Sequence[Program], folder: Path) -> None:
    shutil.copytree(SUPPORT, folder, dirs_exist_ok=True)
    inputs.rows().tofile(folder / "inputs")
    lines = [
        f'const {name} = @import("{file}").{name};'
        for file in ("prelude.zig", "checksum.zig")
        for name in re.findall(r"(?m)^pub (?:inline )?(?:fn|const) (?!run)(\w+)", (SUPPORT / file).read_text())
    ]
    lines += [f"const seed{program.seed} = {program.text};" for program in programs]
    lines.append(f"pub const all = .{{ {', '.join(f'seed{program.seed}' for program in programs)} }};\n")
    (folder / "programs.zig").write_text("\n".join(lines))


def run_kzig(kzig: Path, words: list[str], folder: Path) -> None:
    execute(["prlimit", f"--cpu={CPU_SECONDS}", kzig, *words], folder).expect_status(0)


def unify_nans(program: Program, results: np.ndarray) -> None:
    for offset, of in program.floats:
        numbers = results[:, offset : offset + of.size].view(f"f{of.bits // 8}")
        numbers[np.isnan(numbers)] = np.nan


@dataclass(frozen=True)
class Executor:
    name: str
    device: str | None
    """None for the host."""
    chip: str | None
    mode: str

    @staticmethod
    def in_turn(name: str, turn: int) -> "Executor":
        rotation = ROTATIONS[name]
        chips, modes = rotation.chips, rotation.modes
        return Executor(name, rotation.device, chips[turn % len(chips)], modes[turn % len(modes)])

    def __str__(self) -> str:
        return ":".join(filter(None, [self.name, self.chip, self.mode]))

    def takes(self, program: Program) -> bool:
        return ROTATIONS[self.name].has_wide_atomics or not program.has_wide_atomics

    def results_by_seed(
        self, kzig: Path, programs: Sequence[Program], flags: list[str], folder: Path
    ) -> dict[int, np.ndarray | Failure]:
        """Of the programs that it takes."""
        taken = list(filter(self.takes, programs))
        results = self.run_apart(kzig, taken, flags, folder) if taken else []
        return {program.seed: result for program, result in zip(taken, results, strict=True)}

    def run(self, kzig: Path, programs: Sequence[Program], flags: list[str], folder: Path) -> np.ndarray:
        """The results, by program, item and byte."""
        write_module(programs, folder)
        blocks = np.tile(inputs.noise(), (len(programs), 1, 1))
        flags = [*flags, "-O", self.mode, "-fstrip", "--verify-air", "--cache-dir", "cache"]
        results = (self._launch if self.device else self._run_on_host)(kzig, blocks, flags, folder)
        for program, block in zip(programs, results, strict=True):
            unify_nans(program, block)
        return results

    def run_apart(
        self, kzig: Path, programs: Sequence[Program], flags: list[str], folder: Path
    ) -> list[np.ndarray | Failure]:
        """As `run`, but if the module fails, halves it until the programs at fault are alone."""
        try:
            return list(self.run(kzig, programs, flags, folder))
        except Failure as failure:
            if len(programs) == 1:
                return [failure]
            half = len(programs) // 2
            parts = [
                result
                for some in (programs[:half], programs[half:])
                for result in self.run_apart(kzig, some, flags, folder)
            ]
            if any(isinstance(result, Failure) for result in parts):
                return parts
            together = f"only with all of the seeds {programs[0].seed} to {programs[-1].seed}"
            return [Failure(f"{together}: {failure}")] * len(programs)

    def _run_on_host(self, kzig: Path, blocks: np.ndarray, flags: list[str], folder: Path) -> np.ndarray:
        blocks.tofile(folder / "blocks")
        run_kzig(kzig, ["run", "host.zig", *flags], folder)
        return np.fromfile(folder / "blocks", np.uint8).reshape(blocks.shape)

    def _launch(self, kzig: Path, blocks: np.ndarray, flags: list[str], folder: Path) -> np.ndarray:
        np.save(folder / "inputs", inputs.rows())
        np.save(folder / "blocks", blocks.reshape(len(blocks), -1))
        flags = [*flags, "--device", str(self.device), *(["-mcpu", self.chip] if self.chip else [])]
        if target := ROTATIONS[self.name].target:
            flags += ["-target", target]
        arguments = ["--groups", f"{inputs.GROUPS},{len(blocks)}", "inputs=inputs.npy", "blocks=blocks.npy"]
        run_kzig(kzig, ["launch", "kernel.zig", "run", *flags, *arguments, "--out", "."], folder)
        results: np.ndarray = np.load(folder / "blocks.npy")
        return results.reshape(blocks.shape)
