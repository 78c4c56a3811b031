"""The CPU targets, and how this machine runs their programs."""

import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cpu:
    target: str
    clang_flags: tuple[str, ...]
    emulator: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.target.partition("-")[0]

    def test_flags(self) -> list[str]:
        """The flags with which `kzig test` builds and runs for this CPU."""
        command = [flag for word in self.emulator for flag in ("--test-cmd", word)]
        return ["-target", self.target, *command, *(["--test-cmd-bin"] if command else [])]


WASI_RUNNER = (sys.executable, str(Path(__file__).with_name("wasi.py")))

CPUS = (
    Cpu("x86_64-linux", ("--target=x86_64-linux-gnu",)),
    Cpu("aarch64-linux", ("--target=aarch64-linux-gnu",), ("qemu-aarch64",)),
    Cpu("arm-linux", ("--target=armv7a-linux-gnueabihf", "-mfpu=neon"), ("qemu-arm",)),
    Cpu("riscv64-linux", ("--target=riscv64-linux-gnu", "-march=rv64imafdc"), ("qemu-riscv64",)),
    Cpu("sparc64-linux", ("--target=sparcv9-linux-gnu", "-fintegrated-as"), ("qemu-sparc64",)),
    Cpu("wasm32-wasi", ("--target=wasm32-wasip1", "-mcpu=lime1"), WASI_RUNNER),
)
