"""DLPack's capsules, as dlpack.h 1.x and its specification for Python have them."""

import ctypes
from ctypes import POINTER, c_char_p, c_int, c_int32, c_int64, c_uint8, c_uint16, c_uint32, c_uint64, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

#: `DLDeviceType`, by kzig's kind of device.
DEVICE_TYPES = {"cuda": 2, "hip": 10}
CUDA_MANAGED = 13
#: The CPU's memory, plain or pinned by CUDA or ROCm.
HOST_TYPES = (1, 3, 11)
#: How `__dlpack__` is told of the legacy default stream.
DEFAULT_STREAMS = {"cuda": 1, "hip": 0}

VERSION = (1, 0)
_READ_ONLY, _COPIED = 1, 2
# numpy's letter, by `DLDataTypeCode`.
_KINDS = {0: "i", 1: "u", 2: "f", 5: "c", 6: "b"}

_is_named = ctypes.PYFUNCTYPE(c_int, ctypes.py_object, c_char_p)(("PyCapsule_IsValid", ctypes.pythonapi))
_pointer_in = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))


class Tensor(ctypes.Structure):
    """`DLTensor`, with the fields of its `DLDevice` and `DLDataType` in line."""

    _fields_ = [
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    ]

    def dtype(self) -> np.dtype[Any]:
        """A type that numpy lacks, such as bfloat16, is raw bytes, as it is in a .npy file."""
        if self.bits % 8 != 0 or self.lanes != 1:
            raise TypeError(f"its elements have {self.lanes} lanes of {self.bits} bits; expected one of whole bytes")
        return np.dtype(f"{_KINDS.get(self.code, 'V')}{self.bits // 8}")


class _VersionedTensor(ctypes.Structure):
    _fields_ = [
        ("major", c_uint32),
        ("minor", c_uint32),
        ("manager_ctx", c_void_p),
        ("deleter", c_void_p),
        ("flags", c_uint64),
        ("tensor", Tensor),
    ]


def open_capsule(capsule: object) -> tuple[Tensor, bool]:
    """The tensor, and whether it may be written. The capsule stays its owner, and calls the deleter as it ends."""
    if _is_named(capsule, b"dltensor"):
        return Tensor.from_address(_pointer_in(capsule, b"dltensor")), True
    managed = _VersionedTensor.from_address(_pointer_in(capsule, b"dltensor_versioned"))
    if managed.major != VERSION[0]:
        raise TypeError(f"it has DLPack version {managed.major}, but kzig reads {VERSION[0]}")
    # What is written to a copy would be lost.
    return managed.tensor, not managed.flags & (_READ_ONLY | _COPIED)


def export(model: NDArray[Any], device: tuple[int, int], max_version: tuple[int, int] | None) -> object:
    """A capsule for an array whose address is really a device's.

    numpy makes it, because a deleter must be safe on any thread and at exit, and a callback of ctypes is not.
    """
    capsule = model.__dlpack__(max_version=max_version)
    tensor, _ = open_capsule(capsule)
    tensor.device_type, tensor.device_id = device
    return capsule
