"""A kernel of a loaded module, and the two ways to launch it."""

import ctypes
import struct
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from kzig._arguments import Arguments
from kzig._array import DeviceArray
from kzig._image import Image
from kzig._native import Argument, Handle, check, encode, library
from kzig._parameter import Parameter

if TYPE_CHECKING:
    from kzig._device import Device

_ARGUMENT_BYTES = ctypes.sizeof(Argument)
_NUMBER_BYTES = 8


class _Frame:
    """An array of `kzig_argument`, and after it room for the numbers that those point to."""

    def __init__(self, parameters: Sequence[Parameter]) -> None:
        count = len(parameters)
        self.memory = ctypes.create_string_buffer(count * (_ARGUMENT_BYTES + _NUMBER_BYTES))
        self.view = memoryview(self.memory).cast("B")
        self.address = ctypes.addressof(self.memory)
        arguments = (Argument * count).from_address(self.address)
        for index, parameter in enumerate(parameters):
            arguments[index] = Argument(None, 0, self.address + self.number_offset(index, count), parameter.size)

    @staticmethod
    def number_offset(index: int, count: int) -> int:
        return count * _ARGUMENT_BYTES + index * _NUMBER_BYTES


class Entry:
    def __init__(self, device: "Device", module: Handle, image: Image, info: Mapping[str, Any]) -> None:
        self.device = device
        self.name: str = info["name"]
        self._module = module
        self._symbol = encode(self.name)
        self.parameters = [Parameter(image, self._symbol, *numbered) for numbered in enumerate(info["parameters"])]

        self._count = len(self.parameters)
        self._numbers = [
            (index, struct.Struct("<" + parameter.code).pack_into, _Frame.number_offset(index, self._count))
            for index, parameter in enumerate(self.parameters)
            if parameter.code is not None
        ]
        # Any other parameter knows no layout unless it points to memory.
        self._others = [
            (index, parameter.layouts, slice(index * _ARGUMENT_BYTES, (index + 1) * _ARGUMENT_BYTES))
            for index, parameter in enumerate(self.parameters)
            if parameter.code is None
        ]
        # Threads that launch at once each take a frame of their own.
        self._idle_frames: list[_Frame] = []

    def signature(self) -> str:
        return f"{self.name}({', '.join(map(str, self.parameters))})"

    def in_order(self, positional: Sequence[object], named: Mapping[str, object]) -> Sequence[object]:
        """One value for each parameter."""
        if len(positional) > self._count:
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

    def launch(self, grid: int, values: Sequence[Any], named: Mapping[str, object]) -> None:
        """`grid` is the address of a `kzig_grid`.

        Plain numbers, and device arrays of a layout that has passed before, go straight into a frame. That is what a
        loop launches with, and it costs a fraction of what `Arguments` does.
        """
        if named or len(values) != self._count:
            values = self.in_order(values, named)
        try:
            frame = self._idle_frames.pop()
        except IndexError:
            frame = _Frame(self.parameters)
        try:
            if not self._fill(frame.view, values):
                self._launch_with_any(grid, values)
            elif result := library.kzig_launch(self._module.value, self._symbol, grid, frame.address, self._count):
                check(result)
        finally:
            self._idle_frames.append(frame)

    def _fill(self, frame: memoryview, values: Sequence[Any]) -> bool:
        for index, layouts, place in self._others:
            array = values[index]
            if type(array) is not DeviceArray or array._header not in layouts:
                return False
            if array._buffer.is_shared or array._buffer.device is not self.device:
                return False
            frame[place] = array._argument
        try:
            for index, pack_into, offset in self._numbers:
                pack_into(frame, offset, values[index])
        except (struct.error, OverflowError, TypeError):
            return False
        return True

    def _launch_with_any(self, grid: int, values: Sequence[object]) -> None:
        arguments = Arguments(self.device, self.parameters, values)
        check(library.kzig_launch(self._module.value, self._symbol, grid, arguments.native, self._count))
        if arguments.needs_wait:
            self.device.wait()
            arguments.copy_back()
