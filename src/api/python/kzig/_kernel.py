"""A kernel, and a kernel with its grid."""

import contextlib
import ctypes
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NoReturn, SupportsIndex

from kzig._array import DeviceArray
from kzig._entry import Entry
from kzig._native import Grid, launcher_base, library

#: One number, or up to three: x, y and z.
Size = SupportsIndex | Sequence[SupportsIndex]

_MOST_KEPT_LAUNCHERS = 256
_LAUNCH = ctypes.cast(library.kzig_launch, ctypes.c_void_p).value

if TYPE_CHECKING or launcher_base is None:

    class _Base:
        """Does the same more slowly."""

        _launch: Callable[[Sequence[object], Mapping[str, object]], None]

        def __init__(self, *_: object) -> None: ...

        def __call__(self, /, *arguments: object, **named: object) -> None:
            self._launch(arguments, named)
else:
    _Base = launcher_base


def _count(value: SupportsIndex, name: str, least: int) -> int:
    number = operator.index(value)
    if not least <= number < 2**32:
        raise ValueError(f"expected a number from {least} to {2**32 - 1} for {name}, found {number}")
    return number


def _triple(size: Size | None, name: str) -> tuple[int, ...]:
    if size is None:
        return ()
    axes = size if isinstance(size, Sequence) else [size]
    if not 1 <= len(axes) <= 3:
        raise ValueError(f"expected 1 to 3 numbers for {name}, found {len(axes)}")
    return tuple(_count(axis, name, 1) for axis in axes)


class Launcher(_Base):
    """A kernel with its grid. Calling it launches the kernel, with arguments by position or by name.

    The call returns at once, unless an argument is a numpy array or is shared with another library. Then it waits,
    and raises as `Device.wait` does. It raises `TypeError` for an argument that does not suit its parameter.
    """

    __slots__ = ("_entry", "_grid")

    def __init__(self, entry: Entry, grid: Grid) -> None:
        self._entry, self._grid = entry, grid
        super().__init__(_LAUNCH, entry.module.value, entry.symbol, ctypes.addressof(grid), DeviceArray, entry.plan)

    def _launch(self, positional: Sequence[object], named: Mapping[str, object] | None) -> None:
        """The base class calls this for what it cannot take."""
        if named or len(positional) != len(self._entry.parameters):
            self(*self._entry.in_order(positional, named or {}))
        else:
            self._entry.launch(ctypes.addressof(self._grid), positional)

    def __repr__(self) -> str:
        return f"<kzig.Launcher of {self._entry.signature()}>"


class Kernel:
    """`kernel[groups, group_size, shared](...)` or `kernel.over(items)(...)` launches it.

    `group_size` may be left out if the kernel fixes it. `shared` is the bytes of dynamic shared memory.
    """

    __slots__ = ("_entry", "_launchers")

    def __init__(self, entry: Entry) -> None:
        self._entry = entry
        self._launchers: dict[object, Launcher] = {}

    @property
    def name(self) -> str:
        return self._entry.name

    def __getitem__(
        self, grid: Size | tuple[Size] | tuple[Size, Size | None] | tuple[Size, Size | None, int]
    ) -> Launcher:
        try:
            return self._launchers[grid]
        except (KeyError, TypeError):
            parts: Any = grid if isinstance(grid, tuple) else (grid,)
        if not 1 <= len(parts) <= 3:
            raise TypeError("expected kernel[groups, group_size] or kernel[groups, group_size, shared]")
        return self._keep(grid, self.groups(*parts))

    def groups(self, groups: Size, group_size: Size | None = None, shared: int = 0, stack: int = 0) -> Launcher:
        """The long form of `kernel[...]`. `stack` is the bytes of each item's, if the default is too little."""
        return self._launcher(groups, None, group_size, shared, stack)

    def over(self, items: Size, group_size: Size | None = None, shared: int = 0, stack: int = 0) -> Launcher:
        """For this many items in all.

        If the call or the kernel has a group size, they are rounded up to whole groups. Otherwise a size is chosen
        that divides them, so that no other item runs.
        """
        key = ("over", items, group_size, shared, stack)
        try:
            return self._launchers[key]
        except (KeyError, TypeError):
            pass
        return self._keep(key, self._launcher(None, items, group_size, shared, stack))

    def _launcher(
        self, groups: Size | None, items: Size | None, group_size: Size | None, shared: int, stack: int
    ) -> Launcher:
        sizes = _triple(groups, "groups"), _triple(items, "items"), _triple(group_size, "group_size")
        return Launcher(self._entry, Grid(*sizes, _count(shared, "shared", 0), _count(stack, "stack", 0)))

    def _keep(self, key: object, launcher: Launcher) -> Launcher:
        if len(self._launchers) >= _MOST_KEPT_LAUNCHERS:
            self._launchers.clear()
        # A list of sizes is no key.
        with contextlib.suppress(TypeError):
            self._launchers[key] = launcher
        return launcher

    def __call__(self, *_: object, **__: object) -> NoReturn:
        raise TypeError(f"a launch needs a grid: {self.name}[groups, group_size](...) or {self.name}.over(items)(...)")

    def __repr__(self) -> str:
        return f"<kzig.Kernel {self._entry.signature()}>"
