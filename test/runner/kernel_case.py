"""One launch of a kernel and what it must leave in its buffers."""

from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

from harness import Failure

Arguments = dict[str, np.ndarray | np.generic]


@dataclass(frozen=True)
class Case:
    """`args` is in parameter order: arrays are buffers, numpy scalars go by value.

    `expected` has the final content, or its start, of every buffer that is written; the others
    must not change. Integers must be equal, floats within `atol + rtol * |expected|`,
    except in at most the fraction `max_mismatch` of each buffer's elements.
    """

    kernel: str
    groups: tuple[int, int, int]
    group_size: tuple[int, int, int]
    args: Arguments
    expected: dict[str, np.ndarray]
    rtol: float = 0.0
    atol: float = 0.0
    max_mismatch: float = 0.0

    def check(self, buffers: dict[str, np.ndarray]) -> None:
        """Raises unless the writable buffers are what the launch must leave."""
        if missing := self.expected.keys() - buffers.keys():
            raise Failure(f"{', '.join(sorted(missing))} not saved")
        for name, buffer in buffers.items():
            want, got = self.expected.get(name, self.args[name]).ravel(), buffer.ravel()
            if (buffer.dtype, buffer.shape) != (self.args[name].dtype, self.args[name].shape):
                raise Failure(f"{name} came back as {buffer.dtype} {buffer.shape}")
            got = got[: want.size]
            is_inexact = want.dtype.kind == "f" and name in self.expected
            wrong = ~np.isclose(got, want, self.rtol, self.atol) if is_inexact else got != want
            if wrong.mean() > self.max_mismatch:
                at = int(wrong.argmax())
                raise Failure(f"{name}[{at}] is {got[at]}, not {want[at]} ({wrong.sum()} of {wrong.size} wrong)")


def blank(shape: int | tuple[int, ...], dtype: npt.DTypeLike) -> np.ndarray:
    """An output buffer full of 0xCD bytes, so that a missing store shows."""
    array = np.empty(shape, dtype)
    array.view(np.uint8).fill(0xCD)
    return array


def cover(count: int, per_group: int) -> int:
    """The number of groups that `count` elements need."""
    return -(-count // per_group)
