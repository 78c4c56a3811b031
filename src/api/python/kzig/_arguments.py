"""From any Python values to the arguments of one launch, and back."""

import ctypes
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from kzig._array import Buffer, DeviceArray, address_of, npy_header
from kzig._foreign import as_array
from kzig._native import Argument
from kzig._parameter import Binding, Parameter

if TYPE_CHECKING:
    from kzig._device import Device


@dataclass
class _Upload:
    """An array of the host, which has a buffer for the length of a launch."""

    index: int
    parameter: Parameter
    array: NDArray[Any]
    binding: Binding
    offset: int = 0

    def is_same_view(self, other: "_Upload") -> bool:
        is_same_type = self.parameter.type.replace("const ", "") == other.parameter.type.replace("const ", "")
        return is_same_type and self.array.__array_interface__ == other.array.__array_interface__

    def is_unconverted(self) -> bool:
        """Whether the device gets the very bytes that the host has."""
        try:
            self.parameter.check_layout(npy_header(self.array.dtype, self.array.shape))
        except TypeError:
            return False
        return self.array.flags.c_contiguous


def _overlapping_sets(uploads: list[_Upload]) -> list[list[_Upload]]:
    """Arrays that the kernel only reads may overlap unnoticed."""

    def interfere(first: _Upload, second: _Upload) -> bool:
        is_written = first.parameter.is_writable or second.parameter.is_writable
        return is_written and np.shares_memory(first.array, second.array)

    sets: list[list[_Upload]] = []
    for upload in uploads:
        joined, apart = [], []
        for members in sets:
            if any(interfere(upload, member) for member in members):
                joined += members
            else:
                apart.append(members)
        sets = [*apart, [*joined, upload]]
    return sets


def _place_together(members: list[_Upload]) -> None:
    """Sets their offsets in one buffer, so that they overlap there as on the host."""
    if all(members[0].is_same_view(member) for member in members[1:]):
        return
    if not all(member.is_unconverted() for member in members):
        names = " and ".join(repr(member.parameter.name) for member in members)
        raise TypeError(f"the arrays for {names} overlap in a way that a device cannot repeat; pass a copy of one")
    start = min(address_of(member.array) for member in members)
    start -= start % max(member.parameter.alignment for member in members)
    for member in members:
        member.offset = address_of(member.array) - start


class Arguments:
    """The values for one launch, checked and converted. It must outlive the launch."""

    def __init__(self, device: "Device", parameters: Sequence[Parameter], values: Sequence[object]) -> None:
        #: The array of `kzig_argument`.
        self.native = (Argument * len(parameters))()
        #: Whether the host or another library will look at the results without asking the device.
        self.needs_wait = False
        self._device = device
        self._kept: list[object] = []
        self._uploads: list[_Upload] = []
        for index, (parameter, value) in enumerate(zip(parameters, values, strict=True)):
            try:
                if parameter.is_pointer:
                    self._add_pointer(index, parameter, value)
                else:
                    self._add_value(index, parameter, value)
            except TypeError as error:
                raise TypeError(f"parameter '{parameter.name}' of type '{parameter.type}': {error}") from None
        self._sets = _overlapping_sets(self._uploads)
        for members in self._sets:
            _place_together(members)
        self._buffers: list[Buffer] = []

    def copy_in(self) -> None:
        """Completes `native` with a buffer for each array of the host."""
        self._buffers = [self._upload(members) for members in self._sets]

    def copy_back(self) -> None:
        """Call it once the launch has succeeded."""
        for buffer, members in zip(self._buffers, self._sets, strict=True):
            for member in members:
                if member.parameter.is_writable:
                    buffer.read(member.offset, member.binding.address, member.binding.size)
                    member.binding.copy_back(member.array)

    def _add_value(self, index: int, parameter: Parameter, value: object) -> None:
        if value is None and parameter.is_discarded:
            return self._add_bytes(index, bytes(parameter.size))
        if parameter.code is not None:
            try:
                return self._add_bytes(index, struct.pack("<" + parameter.code, value))
            except (struct.error, OverflowError, TypeError):
                # The library says what is wrong with it.
                value = value.item() if isinstance(value, np.number) else value
        is_text = isinstance(value, str) and parameter.code is None
        if isinstance(value, int | float) or is_text:
            binding = parameter.bind_scalar(value)
        elif isinstance(value, np.ndarray | np.generic):
            binding = parameter.bind_array(np.asarray(value))
        else:
            raise TypeError(f"expected a number, or one value in numpy's form, found {type(value).__name__}")
        return self._add_bytes(index, ctypes.string_at(binding.address, binding.size))

    def _add_bytes(self, index: int, value: bytes) -> None:
        kept = ctypes.create_string_buffer(value, len(value))
        self._kept.append(kept)
        self.native[index] = Argument(None, 0, ctypes.addressof(kept), len(value))

    def _add_pointer(self, index: int, parameter: Parameter, value: object) -> None:
        if value is None and (parameter.is_discarded or parameter.type.startswith(("?", "[*c]"))):
            return
        array = as_array(value, self._device)
        if array is None:
            raise TypeError(f"expected an array, found {type(value).__name__}")
        is_read_only = array._buffer.is_read_only if isinstance(array, DeviceArray) else not array.flags.writeable
        if is_read_only and parameter.is_writable:
            raise TypeError("the kernel may write the array, which is read-only")
        if not isinstance(array, DeviceArray):
            self._uploads.append(_Upload(index, parameter, array, parameter.bind_array(array)))
            self.needs_wait = True
            return
        if array.device is not self._device:
            raise TypeError(f"the array is on another device ({array.device.name}) than the module")
        parameter.check_layout(array._header)
        if array._buffer.owner is not None and array.size != 0 and array.address % parameter.alignment != 0:
            raise TypeError(f"expected an address that is a multiple of {parameter.alignment}")
        self._kept.append(array)
        self.native[index] = Argument.from_buffer_copy(array._argument)
        self.needs_wait |= array._buffer.is_shared

    def _upload(self, members: list[_Upload]) -> Buffer:
        buffer = Buffer.allocate(self._device, max(member.offset + member.binding.size for member in members))
        for member in members:
            buffer.write(member.offset, member.binding.address, member.binding.size)
            self.native[member.index] = buffer.argument(member.offset, member.binding.size)
        return buffer
