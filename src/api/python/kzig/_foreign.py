"""Other libraries' arrays. Those on the device are used in place."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from kzig import _dlpack
from kzig._array import Buffer, DeviceArray, Dtype, Shape, shape_of, size_of
from kzig._native import library, make

if TYPE_CHECKING:
    from kzig._device import Device

# In `__cuda_array_interface__`: the legacy and the per-thread default stream. CUDA orders both with kzig's.
_DEFAULT_STREAMS = (1, 2)


def as_array(value: Any, device: "Device") -> DeviceArray | NDArray[Any] | None:  # noqa: ANN401
    """A view of whatever array the value is, or None. What is launched next follows the producer's work on it."""
    if isinstance(value, DeviceArray):
        return value
    if isinstance(value, np.ndarray | np.generic | bytes | bytearray | memoryview):
        return _host_view(value)
    if hasattr(value, "__dlpack__"):
        if value.__dlpack_device__()[0] not in _dlpack.HOST_TYPES:
            return _from_dlpack(value, device)
        return np.asarray(value) if hasattr(value, "__array__") else np.from_dlpack(value)
    interface = getattr(value, "__cuda_array_interface__", None)
    return None if interface is None else _from_interface(value, interface, device)


def _host_view(value: Any) -> NDArray[Any]:  # noqa: ANN401
    if isinstance(value, np.generic):
        # It becomes a copy, which must not take a kernel's writes.
        return np.broadcast_to(value, ())
    return np.asarray(memoryview(value) if isinstance(value, bytes) else value)


def _from_dlpack(value: Any, device: "Device") -> DeviceArray:  # noqa: ANN401
    kind, index = map(int, value.__dlpack_device__())
    if kind == _dlpack.CUDA_MANAGED:
        kind = _dlpack.DEVICE_TYPES["cuda"]
    if (kind, index) != (_dlpack.DEVICE_TYPES.get(device.kind), device.index):
        names = {number: name for name, number in _dlpack.DEVICE_TYPES.items()}
        raise TypeError(f"the array is on {names.get(kind, f'DLPack device {kind}')}:{index}, not on {device.name}")
    # The producer makes this stream wait for its own.
    stream = _dlpack.DEFAULT_STREAMS[device.kind]
    try:
        capsule = value.__dlpack__(stream=stream, max_version=_dlpack.VERSION)
    except TypeError:
        # It is older than that keyword.
        capsule = value.__dlpack__(stream=stream)
    tensor, is_writable = _dlpack.open_capsule(capsule)
    shape, dtype = tuple(tensor.shape[: tensor.ndim]), tensor.dtype()
    if tensor.strides:
        _check_strides(shape, tensor.strides[: tensor.ndim], 1)
    return _borrow(device, (tensor.data or 0) + tensor.byte_offset, shape, dtype, capsule, is_writable)


def _from_interface(value: object, interface: dict[str, Any], device: "Device") -> DeviceArray:
    if device.kind != "cuda":
        raise TypeError(f"the array is on a CUDA device, not on {device.name}")
    if interface.get("mask") is not None:
        raise TypeError("the array has a mask")
    shape, dtype = shape_of(interface["shape"]), np.dtype(interface["typestr"])
    if dtype.kind == "V" and "descr" in interface:
        from_descr: Any = np.lib.format.descr_to_dtype
        described = from_descr(interface["descr"])
        dtype = described if described.names else dtype
    if interface.get("strides") is not None:
        _check_strides(shape, interface["strides"], dtype.itemsize)
    stream = interface.get("stream")
    if stream == 0:
        raise TypeError("the array names stream 0, which __cuda_array_interface__ forbids")
    if stream is not None and stream not in _DEFAULT_STREAMS:
        device._await_stream(stream)
    address, is_read_only = interface["data"]
    return _borrow(device, address or 0, shape, dtype, value, not is_read_only)


def _check_strides(shape: Shape, strides: Sequence[int], step: int) -> None:
    """`step` is the stride of one element. That of an axis with one index means nothing."""
    if 0 in shape:
        return
    for extent, stride in zip(reversed(shape), reversed(strides), strict=True):
        if extent != 1 and stride != step:
            raise TypeError(
                "the array has gaps or is not in C order, so it cannot be used in place; make it contiguous"
            )
        step *= extent


def _borrow(
    device: "Device", address: int, shape: Shape, dtype: Dtype, owner: object, is_writable: bool
) -> DeviceArray:
    handle = make(library.kzig_buffer_borrow, device._live_handle(), address, size_of(shape, dtype), refusal=TypeError)
    return DeviceArray(Buffer(device, handle, owner, is_read_only=not is_writable), 0, shape, dtype)
