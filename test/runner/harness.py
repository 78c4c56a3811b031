"""What the test runners share: their flags, running kzig, and counting results."""

import argparse
import os
import shutil
import subprocess
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Only stops a test that hangs.
TIMEOUT_SECONDS = 600


class Failure(Exception):
    """A test went wrong; the message says how."""


@dataclass(frozen=True)
class Outcome:
    """How a program ended, and what it printed."""

    status: int
    stdout: str
    stderr: str

    def expect_status(self, status: int) -> "Outcome":
        if self.status != status:
            raise Failure(f"exit status {self.status}, expected {status}\n{self.stdout}{self.stderr}")
        return self


def decode(data: bytes) -> str:
    """Keeps every byte, since some tests are about bytes that are not UTF-8."""
    return data.decode(errors="surrogateescape")


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def execute(command: Iterable[str | Path], folder: Path, stdin: str = "") -> Outcome:
    words = list(map(str, command))
    try:
        done = subprocess.run(
            words, cwd=folder, input=encode(stdin), capture_output=True, timeout=TIMEOUT_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise Failure(f"no answer in {TIMEOUT_SECONDS} s: {' '.join(words)}") from None
    return Outcome(done.returncode, decode(done.stdout), decode(done.stderr))


def ptxas() -> str:
    """NVIDIA's assembler: the one on the path, or else the one that build.sh installed."""
    if found := shutil.which("ptxas") or shutil.which(ROOT / "build/python/bin/ptxas"):
        return str(found)
    raise Failure("ptxas is not installed; run ./build.sh test")


def is_emulated(chip: str) -> bool:
    """Whether `--device emu` runs its code."""
    return chip.startswith(("sm_", "gfx11", "gfx942"))


def existing_program(path: str) -> Path:
    if not Path(path).is_file():
        raise argparse.ArgumentTypeError(f"{path} is not built; run ./build.sh")
    return Path(path).resolve()


def parser(description: str | None) -> argparse.ArgumentParser:
    flags = argparse.ArgumentParser(description=description)
    flags.add_argument("--kzig", type=existing_program, default=str(ROOT / "build/kzig"))
    flags.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    flags.add_argument("names", nargs="*", help="run only the tests whose name contains one of these")
    return flags


def is_selected(name: str, wanted: list[str]) -> bool:
    return not wanted or any(part in name for part in wanted)


def run_all(tests: Mapping[str, Callable[[], int | None]], jobs: int) -> int:
    """Runs the tests and returns the exit status. One that stands for several returns how many passed."""

    def attempt(name: str) -> int | None:
        try:
            count = tests[name]()
        except Failure as failure:
            report = encode(f"FAILED {name}: {str(failure).rstrip()}\n").decode(errors="replace")
            print(report, end="", flush=True)
            return None
        return 1 if count is None else count

    with ThreadPoolExecutor(jobs) as pool:
        counts = list(pool.map(attempt, tests))
    passed, failed = sum(filter(None, counts)), counts.count(None)
    print(f"{passed} passed, {failed} failed")
    return int(failed > 0 or passed == 0)
