"""What kzig raises. An argument that does not suit its parameter is a plain `TypeError`."""

from dataclasses import dataclass
from typing import Literal


class Error(Exception):
    """A request cannot be met. The message is as the command line would print it."""


@dataclass(frozen=True)
class Diagnostic:
    """An error or warning of the compiler, or a note on the one before it."""

    severity: Literal["error", "warning", "note"]
    message: str
    #: None, 0 and 0 if it has no place. Lines and columns count from 1.
    path: str | None
    line: int
    column: int

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}:{self.column}: " if self.path else ""
        return f"{place}{self.severity}: {self.message}"


class CompileError(Error):
    """A source has errors, or the options do."""

    diagnostics: tuple[Diagnostic, ...] = ()


class KernelError(Error):
    """A kernel panicked or faulted. The launches after it did not run, and the device can be used again."""


class DeviceLostError(KernelError):
    """A kernel faulted, and only a new process can use the device again."""


class OutOfDeviceMemoryError(Error, MemoryError):
    """The device has no room. It can still be used."""
