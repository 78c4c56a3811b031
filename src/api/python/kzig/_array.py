"""Arrays in a device's memory."""

import math
import operator
import struct
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from kzig import _dlpack
from kzig._errors import OutOfDeviceMemoryError
from kzig._native import Argument, Handle, check, library, make

if TYPE_CHECKING:
    from kzig._device import Device

Shape = tuple[int, ...]
Dtype = np.dtype[Any]


def shape_of(shape: SupportsIndex | Sequence[SupportsIndex]) -> Shape:
    extents = tuple(map(operator.index, shape if isinstance(shape, Sequence) else [shape]))
    if min(extents, default=0) < 0:
        raise ValueError(f"the shape {extents} has a negative extent")
    return extents


def size_of(shape: Shape, dtype: Dtype) -> int:
    return math.prod(shape) * dtype.itemsize


def plain_dtype(dtype: Dtype) -> Dtype:
    """In the byte order of a device."""
    if dtype.hasobject:
        raise TypeError("a device cannot hold Python objects")
    return dtype if dtype.isnative else dtype.newbyteorder("<")


@lru_cache(1024)
def npy_header(dtype: Dtype, shape: Shape) -> bytes:
    """That of a .npy file in C order, which is how the library is told of an array."""
    describe: Any = np.lib.format.dtype_to_descr
    text = repr({"descr": describe(dtype), "fortran_order": False, "shape": shape}).encode()
    return b"\x93NUMPY\x03\x00" + struct.pack("<I", len(text)) + text


def address_of(array: NDArray[Any]) -> int:
    address: int = array.__array_interface__["data"][0]
    return address


class Buffer:
    """Memory on a device, which arrays are views of."""

    __slots__ = ("device", "handle", "is_read_only", "is_shared", "owner")

    def __init__(self, device: "Device", handle: int, owner: object = None, *, is_read_only: bool = False) -> None:
        self.device = device
        self.handle = Handle(handle, library.kzig_buffer_free)
        #: What keeps borrowed memory alive.
        self.owner = owner
        self.is_read_only = is_read_only
        #: Whether another library can reach it, and so must find each launch on it finished.
        self.is_shared = owner is not None

    @classmethod
    def allocate(cls, device: "Device", size: int) -> "Buffer":
        if size >= 2**64:
            raise OutOfDeviceMemoryError(f"{size} bytes are too many for any device")
        return cls(device, make(library.kzig_buffer_allocate, device._live_handle(), size))

    def read(self, offset: int, address: int, size: int) -> None:
        check(library.kzig_buffer_read(self.handle.value, offset, address, size))

    def write(self, offset: int, address: int, size: int) -> None:
        check(library.kzig_buffer_write(self.handle.value, offset, address, size))

    def argument(self, offset: int, size: int) -> Argument:
        return Argument(self.handle.value, offset, None, size)


class DeviceArray:
    """Elements in C order, without gaps, on a device. `Device.zeros` and `Device.array` make one.

    Indexing, `reshape` and `view` give arrays that share its memory, which lasts as long as any of them.
    """

    __slots__ = ("_argument", "_buffer", "_dtype", "_header", "_offset", "_shape")

    def __init__(self, buffer: Buffer, offset: int, shape: Shape, dtype: Dtype) -> None:
        self._buffer, self._offset, self._shape, self._dtype = buffer, offset, shape, dtype
        # launcher.cpp reads these two, `_buffer`, and that one's `is_shared`.
        self._header = npy_header(dtype, shape)
        self._argument = bytes(buffer.argument(offset, self.nbytes))

    @property
    def device(self) -> "Device":
        return self._buffer.device

    @property
    def shape(self) -> Shape:
        return self._shape

    @property
    def dtype(self) -> Dtype:
        return self._dtype

    @property
    def ndim(self) -> int:
        return len(self._shape)

    @property
    def size(self) -> int:
        return math.prod(self._shape)

    @property
    def nbytes(self) -> int:
        return size_of(self._shape, self._dtype)

    @property
    def address(self) -> int:
        """As a kernel would hold it, for a pointer within a struct or another array. It keeps nothing alive."""
        return make(library.kzig_buffer_address, self._buffer.handle.value) + self._offset

    def numpy(self) -> NDArray[Any]:
        """A copy on the host, after the launches so far. Raises as `Device.wait` does."""
        host = np.empty(self._shape, self._dtype)
        with self.device._settled():
            self._buffer.read(self._offset, address_of(host), host.nbytes)
        return host

    def write(self, values: ArrayLike) -> None:
        """Copies in, after the launches so far. It converts and broadcasts as numpy's `array[...] = values` does."""
        is_alike = isinstance(values, np.ndarray) and (values.shape, values.dtype) == (self._shape, self._dtype)
        if is_alike:
            host = np.ascontiguousarray(values)
        else:
            host = np.zeros(self._shape, self._dtype)
            host[...] = values
        with self.device._settled():
            self._buffer.write(self._offset, address_of(host), host.nbytes)
        if self._buffer.is_shared:
            # A driver may return from a copy before it has ended.
            self.device._await_stream(None)

    def free(self) -> None:
        """Frees the memory now, for all that share it. Launches that were already made still have it."""
        if self._buffer.is_shared:
            raise BufferError("another library may be using the array; its memory is freed when nothing refers to it")
        self._buffer.handle.free()

    def reshape(self, *shape: SupportsIndex | Sequence[SupportsIndex]) -> "DeviceArray":
        """As numpy's, and never a copy. One extent may be -1."""
        request: Any = shape
        return DeviceArray(self._buffer, self._offset, self._model().reshape(*request).shape, self._dtype)

    def view(self, dtype: DTypeLike) -> "DeviceArray":
        """The same bytes as another type. As in numpy, the last axis takes up a change of size."""
        model = self._model().view(dtype)
        if not model.dtype.isnative:
            raise TypeError("a device is little-endian")
        return DeviceArray(self._buffer, self._offset, model.shape, model.dtype)

    def __getitem__(self, index: Any) -> "DeviceArray":  # noqa: ANN401
        """Takes integers and slices that select elements without gaps, such as `[4:]` or `[2, :8]`."""
        parts = index if isinstance(index, tuple) else (index,)
        is_basic = all(
            part is None or part is ... or (isinstance(part, slice | int | np.integer) and not isinstance(part, bool))
            for part in parts
        )
        if not is_basic:
            raise TypeError("an array on a device takes only integers and slices as indices")
        whole = self._model()
        # With an ellipsis, numpy gives a view even of one element, and so reads nothing.
        part = whole[parts if ... in parts else (*parts, ...)]
        if not part.flags.c_contiguous:
            raise ValueError("the selected elements have gaps between them, or are out of order")
        return DeviceArray(self._buffer, self._offset + address_of(part) - address_of(whole), part.shape, self._dtype)

    def __setitem__(self, index: Any, values: ArrayLike) -> None:  # noqa: ANN401
        self[index].write(values)

    def __len__(self) -> int:
        if not self._shape:
            raise TypeError("an array of no dimensions has no length")
        return self._shape[0]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("an array on a device can reach the host only as a copy")
        return np.asarray(self.numpy(), dtype)

    def __repr__(self) -> str:
        return f"<kzig.DeviceArray {self._dtype} {self._shape} on {self.device.name}>"

    def _model(self, address: int = 4096) -> NDArray[Any]:
        """A numpy array of this layout, for numpy to do the arithmetic of views. Its elements must never be read."""
        return np.asarray(_Bytes(address, self.nbytes, self)).view(self._dtype, _Model).reshape(self._shape)

    # ---- For other libraries

    def _export(self) -> int:
        """The address, once any stream may use it."""
        self._buffer.is_shared = True
        self.device._await_stream(None)
        return self.address

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if self.device.kind != "cuda":
            raise AttributeError(f"the array is on {self.device.name}, which is no CUDA device")
        address = self._export()
        return {
            "version": 3,
            "shape": self._shape,
            "typestr": self._dtype.str,
            "descr": self._dtype.descr,
            "data": (address if self.size != 0 else 0, False),
            "strides": None,
            "stream": None,
        }

    def __dlpack_device__(self) -> tuple[int, int]:
        if self.device.kind not in _dlpack.DEVICE_TYPES:
            raise BufferError(f"an array on {self.device.name} cannot be shared; copy it with numpy()")
        return _dlpack.DEVICE_TYPES[self.device.kind], self.device.index

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        device = self.__dlpack_device__()
        if copy or (dl_device is not None and tuple(dl_device) != device):
            raise BufferError("the array can be shared only in place; copy it with numpy()")
        return _dlpack.export(self._model(self._export()), device, max_version)


class _Model(np.ndarray[Any, Any]):
    """A debugger that shows one reads no element."""

    def __repr__(self) -> str:
        return f"<the layout of {self.dtype} {self.shape}>"

    __str__ = __repr__


class _Bytes:
    """Has numpy take any address for that of some bytes, and keep their owner alive."""

    def __init__(self, address: int, size: int, owner: object) -> None:
        self.__array_interface__ = {"version": 3, "shape": (size,), "typestr": "|u1", "data": (address, False)}
        self._owner = owner
