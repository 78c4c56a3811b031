"""A kernel of a loaded module, and its signature."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from kzig._arguments import Arguments
from kzig._image import Image
from kzig._native import Handle, check, encode, library
from kzig._parameter import Parameter

if TYPE_CHECKING:
    from kzig._device import Device


class Entry:
    def __init__(self, device: "Device", module: Handle, image: Image, info: Mapping[str, Any]) -> None:
        self.device = device
        self.name: str = info["name"]
        self.module = module
        self.symbol = encode(self.name)
        self.parameters = [Parameter(image, self.symbol, *numbered) for numbered in enumerate(info["parameters"])]

        #: As launcher.cpp takes it.
        self.plan = tuple(ord(each.code) if each.code is not None else each.layouts for each in self.parameters)

    def signature(self) -> str:
        return f"{self.name}({', '.join(map(str, self.parameters))})"

    def in_order(self, positional: Sequence[object], named: Mapping[str, object]) -> Sequence[object]:
        """One value for each parameter."""
        if len(positional) > len(self.parameters):
            raise TypeError(f"found {len(positional)} arguments for {self.signature()}")
        names = [parameter.name for parameter in self.parameters]
        for name in named:
            if name not in names or name == "_":
                raise TypeError(f"no parameter named '{name}' in {self.signature()}")
            if names.index(name) < len(positional):
                raise TypeError(f"parameter '{name}' is given more than once")
        rest = self.parameters[len(positional) :]
        for parameter in rest:
            if parameter.name not in named and not parameter.is_discarded:
                raise TypeError(f"missing a value for parameter '{parameter.name}' of {self.signature()}")
        return [*positional, *(named.get(parameter.name) for parameter in rest)]

    def launch(self, grid: int, values: Sequence[object]) -> None:
        """`grid` is the address of a `kzig_grid`."""
        arguments = Arguments(self.device, self.parameters, values)
        if not arguments.needs_wait:
            return self._start(grid, arguments)
        with self.device._settled():
            arguments.copy_in()
            self._start(grid, arguments)
            self.device.wait()
            return arguments.copy_back()

    def _start(self, grid: int, arguments: Arguments) -> None:
        check(library.kzig_launch(self.module.value, self.symbol, grid, arguments.native, len(self.parameters)))
