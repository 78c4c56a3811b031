"""Runs tests in processes of their own, and stops them all at a deadline."""

import contextlib
import io
import multiprocessing
import os
import signal
import time
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Literal

from harness import Failure

State = Literal["passed", "failed", "unfinished"]


@dataclass(frozen=True)
class Test:
    part: str
    device: str
    subject: str
    run: Callable[[], int | None]
    """Raises if it fails. One that stands for several returns how many passed. What it prints is reported."""

    @property
    def name(self) -> str:
        return f"{self.part}/{self.subject} on {self.device}"


@dataclass(frozen=True)
class Result:
    state: State
    count: int = 1
    printed: str = ""
    problem: str = ""


def attempt(test: Test) -> Result:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            count = test.run()
        except Exception as error:
            problem = str(error) if isinstance(error, Failure) else traceback.format_exc()
            return Result("failed", printed=printed.getvalue(), problem=problem)
    return Result("passed", 1 if count is None else count, printed.getvalue())


def answer(test: Test, parent: Connection) -> None:
    # A group of its own, so that the programs that it starts can be stopped with it.
    os.setpgid(0, 0)
    parent.send(attempt(test))


def stop(process: BaseProcess) -> None:
    """One that has only just started has no group yet."""
    assert process.pid is not None
    process.kill()
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


def collect(pipe: Connection, process: BaseProcess) -> Result:
    with pipe:
        try:
            result: Result = pipe.recv()
        except EOFError:
            process.join()
            return Result("failed", problem=f"its process ended with status {process.exitcode}")
    return result


def run_until(deadline: float, tests: Iterable[Test], jobs: int) -> dict[Test, Result]:
    """Starts them in order. `deadline` is a value of `time.monotonic`."""
    results = dict.fromkeys(tests, Result("unfinished"))
    waiting = list(results)
    running: dict[Connection, tuple[Test, BaseProcess]] = {}
    try:
        while (waiting or running) and time.monotonic() < deadline:
            while waiting and len(running) < jobs:
                receiver, sender = multiprocessing.Pipe(duplex=False)
                test = waiting.pop(0)
                child = multiprocessing.get_context("fork").Process(target=answer, args=(test, sender), daemon=True)
                child.start()
                sender.close()
                running[receiver] = test, child
            ready = wait(running, deadline - time.monotonic())
            for pipe in [pipe for pipe in running if pipe in ready]:
                test, process = running.pop(pipe)
                results[test] = collect(pipe, process)
                print(f"{results[test].state:7} {test.name}", flush=True)
    finally:
        for _, process in running.values():
            stop(process)
    return results
