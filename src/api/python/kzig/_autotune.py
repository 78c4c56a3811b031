"""Finds the options with which a kernel is fastest."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kzig._array import DeviceArray
from kzig._errors import DeviceLostError, Error
from kzig._foreign import as_array
from kzig._kernel import Launcher

Options = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    """How one set of options did: its best time on the device's clock, or else why it was rejected."""

    options: Options
    seconds: float | None
    problem: str | None

    def __str__(self) -> str:
        return f"{self.options}: {self.problem if self.seconds is None else f'{self.seconds * 1000:.4g} ms'}"


@dataclass(frozen=True)
class Tuning:
    """The fastest options that gave the right result. `launch` is what `build` returned for them."""

    options: Options
    seconds: float
    launch: Launcher
    trials: tuple[Trial, ...]


def autotune(
    build: Callable[[Options], Launcher],
    candidates: Mapping[str, Any] | Iterable[Mapping[str, Any]],
    arguments: Sequence[object] | Mapping[str, object],
    *,
    expected: Mapping[str, ArrayLike] | None = None,
    rtol: float = 1e-5,
    atol: float = 1e-8,
    repeats: int = 3,
) -> Tuning:
    """Tries each set of options, and keeps the fastest that gives the right result.

    `build` compiles for a set of options, and returns the kernel with its grid. `candidates` lists the sets, or maps
    each option to its values, for every combination of those.

    Each set is launched `repeats` times, each time on fresh copies of the `arguments`, which stay unchanged. Every
    run must give the arrays of `expected`, by the names of their parameters; without that, all that the first set to
    run has written. Floats may differ by `rtol` and `atol`, as in `numpy.isclose`.

    A set that does not compile, is refused, or panics is rejected. Raises `Error` if all are.
    """
    if repeats < 1:
        raise ValueError(f"expected at least one repeat, found {repeats}")
    wanted = None if expected is None else {name: np.asarray(values) for name, values in expected.items()}
    trials: list[Trial] = []
    best: tuple[float, Options, Launcher] | None = None
    for options in _sets_of(candidates):
        try:
            launch = build(dict(options))
        except DeviceLostError:
            raise
        except Error as problem:
            trials.append(Trial(options, None, str(problem)))
            continue
        # The failure of an earlier launch is the caller's.
        launch._entry.device.wait()
        try:
            times = []
            for _ in range(repeats):
                seconds, results = _run_on_copies(launch, arguments)
                wanted = results if wanted is None else wanted
                _check_results(results, wanted, rtol, atol)
                times.append(seconds)
        except DeviceLostError:
            raise
        except Error as problem:
            trials.append(Trial(options, None, str(problem)))
            continue
        trials.append(Trial(options, min(times), None))
        if best is None or min(times) < best[0]:
            best = min(times), options, launch
    if best is None:
        raise Error("\n".join(["no set of options gave the right result", *map(str, trials)]))
    return Tuning(best[1], best[0], best[2], tuple(trials))


def _sets_of(candidates: Mapping[str, Any] | Iterable[Mapping[str, Any]]) -> list[Options]:
    if isinstance(candidates, Mapping):
        return [dict(zip(candidates, values, strict=True)) for values in itertools.product(*candidates.values())]
    return [dict(options) for options in candidates]


def _run_on_copies(
    launch: Launcher, arguments: Sequence[object] | Mapping[str, object]
) -> tuple[float, dict[str, NDArray[Any]]]:
    """Gives the time, and the arrays that the kernel may have written."""
    entry = launch._entry
    values = list(entry.in_order((), arguments) if isinstance(arguments, Mapping) else entry.in_order(arguments, {}))
    # One object that is given twice stays one.
    copies: dict[int, NDArray[Any]] = {}
    results = {}
    for parameter, value in zip(entry.parameters, values, strict=True):
        array = as_array(value, entry.device) if parameter.is_writable else None
        if array is not None:
            copy = array.numpy() if isinstance(array, DeviceArray) else array.copy()
            results[parameter.name] = copies.setdefault(id(value), copy)
    with entry.device.timer() as timer:
        launch(*(copies.get(id(value), value) for value in values))
    return timer.seconds, results


def _check_results(
    results: Mapping[str, NDArray[Any]], wanted: Mapping[str, NDArray[Any]], rtol: float, atol: float
) -> None:
    for name, expected in wanted.items():
        if name not in results:
            raise TypeError(f"a result is expected for '{name}', which is no array that the kernel writes")
        if expected.size != results[name].size:
            raise TypeError(f"{expected.size} elements are expected for '{name}', which has {results[name].size}")
        found, expected = results[name].ravel(), expected.ravel()
        wrong = np.flatnonzero(~_agree(found, expected, rtol, atol))
        if wrong.size != 0:
            at = wrong[0]
            raise Error(f"{name}[{at}] is {found[at]}, not {expected[at]} ({wrong.size} of {found.size} wrong)")


def _agree(found: NDArray[Any], expected: NDArray[Any], rtol: float, atol: float) -> NDArray[np.bool_]:
    """One answer for each index of the first axis."""
    if found.dtype.names:
        fields = [_agree(found[name], expected[name], rtol, atol) for name in found.dtype.names]
        return np.asarray(np.all(fields, axis=0))
    is_float = found.dtype.kind in "fc"
    same = np.isclose(found, expected, rtol, atol, equal_nan=True) if is_float else found == expected
    return np.asarray(np.all(same, axis=tuple(range(1, found.ndim))))
