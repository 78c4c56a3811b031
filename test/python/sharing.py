"""Other libraries' arrays, on the stand-in for CUDA and HIP.

Its memory is the host's. A launch on it adds 1 to each byte of the last allocation, and writes the file `record`.
"""

import ctypes
import gc
import os
import struct
import subprocess
import sys
import weakref
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import kzig
from fixture import device, raises, run_tests

SOURCE = """export fn write(y: []u8) callconv(.kernel) void { y[0] = 1; }
export fn read(x: []const u16, y: ?*u16) callconv(.kernel) void { if (y) |out| out.* = x[0]; }
"""
IS_CUDA = os.environ.get("KZIG_DEVICE") == "cuda"
# DLDeviceType, and the number by which DLPack knows the legacy default stream.
CPU, DEVICE_TYPE, DEFAULT_STREAM = (1, 2, 1) if IS_CUDA else (1, 10, 0)
SIDE_STREAM = 0x5000
LOST = """
import numpy as np
import kzig
device = kzig.Device()
write, y = device.compile(source=SOURCE, optimize="fast").write[1, 1], device.zeros(1, np.uint8)
for action in (lambda: [write(y), write(y), device.wait()], y.numpy, lambda: device.zeros(1, np.uint8)):
    try:
        action()
    except kzig.DeviceLostError as error:
        print(error)
"""

pointer_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


@cache
def driver() -> ctypes.CDLL:
    library = ctypes.CDLL("libcuda.so.1")
    library.standInAllocate.restype = ctypes.c_uint64
    library.standInAllocate.argtypes = [ctypes.c_size_t, ctypes.c_int]
    library.standInFillOnStream.argtypes = [ctypes.c_void_p, ctypes.c_uint64, ctypes.c_ubyte, ctypes.c_size_t]
    library.cuStreamSynchronize.argtypes = [ctypes.c_void_p]
    return library


@cache
def kernels() -> kzig.Module:
    return device().compile(source=SOURCE, optimize="fast")


def allocate(size: int, index: int = 0) -> NDArray[np.uint8]:
    """Zeros on the device, with a fill of fives pending on the producer's stream."""
    kernels()
    address = driver().standInAllocate(size, index)
    memory = np.frombuffer(memoryview((ctypes.c_ubyte * size).from_address(address)), np.uint8)
    memory[...] = 0
    driver().standInFillOnStream(SIDE_STREAM, address, 5, size)
    return memory


def device_of(capsule: object, is_versioned: bool) -> ctypes.Array[ctypes.c_int32]:
    """The `DLDevice` follows the tensor's `data`. A versioned tensor has 32 bytes before that."""
    start = pointer_in(capsule, b"dltensor_versioned") + 32 if is_versioned else pointer_in(capsule, b"dltensor")
    return (ctypes.c_int32 * 2).from_address(start + 8)


class Tensor:
    """A producer of DLPack. numpy makes the capsules, so their layout is not kzig's own idea."""

    def __init__(self, view: NDArray[Any], index: int = 0) -> None:
        self.view, self.index = view, index

    def __dlpack_device__(self) -> tuple[int, int]:
        return DEVICE_TYPE, self.index

    def __dlpack__(self, *, stream: int, max_version: tuple[int, int] | None = None) -> object:
        if stream == DEFAULT_STREAM:
            driver().cuStreamSynchronize(SIDE_STREAM)
        exported = self.view[...]
        self.exported = weakref.ref(exported)
        capsule = exported.__dlpack__(max_version=max_version)
        device_of(capsule, max_version is not None)[:] = [DEVICE_TYPE, self.index]
        return capsule


class OldTensor(Tensor):
    def __dlpack__(self, *, stream: int) -> object:  # type: ignore[override]
        return super().__dlpack__(stream=stream)


class CudaArray:
    def __init__(self, view: NDArray[Any], **changes: object) -> None:
        self.__cuda_array_interface__ = view.__array_interface__ | {"stream": SIDE_STREAM} | changes


class Consumer:
    """Lets numpy take an exported array for one of the CPU."""

    def __init__(self, array: kzig.DeviceArray) -> None:
        self.array = array

    def __dlpack__(self, **_: object) -> object:
        capsule = self.array.__dlpack__(stream=SIDE_STREAM, max_version=(1, 0))
        assert tuple(device_of(capsule, True)) == self.array.__dlpack_device__() == (DEVICE_TYPE, 0)
        device_of(capsule, True)[0] = CPU
        return capsule


def launched_with(view: NDArray[Any]) -> bool:
    """Whether the last launch got this very memory."""
    return f"bytes {struct.pack('QQ', view.ctypes.data, view.size).hex()}" in Path("record").read_text()


def test_dlpack_is_used_in_place_after_its_stream() -> None:
    for kind in (Tensor, OldTensor):
        memory = allocate(12)
        tensor = kind(memory[4:].reshape(2, 1, 4))
        kernels().write[1, 1](tensor)
        assert launched_with(memory[4:]) and memory.tolist() == [6] * 12
        assert tensor.exported() is None, "the deleter was not called"


def test_the_array_interface_is_used_in_place_after_its_stream() -> None:
    memory = allocate(8)
    if not IS_CUDA:
        with raises(TypeError, "on a CUDA device, not on hip:0"):
            kernels().write[1, 1](CudaArray(memory))
        return
    kernels().write[1, 1](CudaArray(memory[2:], strides=(1,)))
    assert launched_with(memory[2:]) and memory.tolist() == [6] * 8
    wrong = {
        "the memory is on cuda:1, not on cuda:0": CudaArray(allocate(4, 1)),
        "CUDA knows no memory at address 0x40": CudaArray(memory, data=(64, False)),
        "read-only": CudaArray(memory, data=(memory.ctypes.data, True)),
        "stream 0": CudaArray(memory, stream=0),
        "mask": CudaArray(memory, mask=memory),
        "make it contiguous": CudaArray(memory[::2]),
    }
    for message, array in wrong.items():
        with raises(TypeError, "parameter 'y'", message):
            kernels().write[1, 1](array)


def test_what_cannot_be_used_in_place_is_refused() -> None:
    memory = allocate(8)
    frozen = memory.view(np.uint16)
    frozen.flags.writeable = False
    kernels().read[1, 1](Tensor(frozen), None)
    wrong = {
        "read-only": (Tensor(frozen), Tensor(frozen)),
        "make it contiguous": (Tensor(frozen.reshape(2, 2).T), None),
        "expected dtype uint16, found float16": (Tensor(memory.view(np.float16)), None),
        "an address that is a multiple of 2": (Tensor(memory[1:7].view(np.uint16)), None),
        f"on {device().kind}:1, not on {device().kind}:0": (Tensor(frozen, 1), None),
    }
    for message, arguments in wrong.items():
        with raises(TypeError, message):
            kernels().read[1, 1](*arguments)
    with raises(TypeError, "not on sim"):
        kzig.Device("sim").compile(source=SOURCE).write[1, 1](Tensor(memory))


def test_an_exported_array_is_current_and_lives_with_its_consumer() -> None:
    write = kernels().write[1, 1]
    device().wait()
    before = driver().standInAllocations()
    array = device().zeros((3, 2), np.uint8)
    write(array)
    seen = np.from_dlpack(Consumer(array[1:]))  # type: ignore[arg-type]
    assert seen.tolist() == [[1, 1], [1, 1]]
    write(array)
    assert seen.tolist() == [[2, 2], [2, 2]]
    if IS_CUDA:
        interface = array[1:].__cuda_array_interface__
        assert interface == seen.__array_interface__ | {"stream": None}, interface
    with raises(BufferError, "another library"):
        array.free()
    del array
    gc.collect()
    device().wait()
    assert driver().standInAllocations() == before + 1
    del seen
    device().wait()
    assert driver().standInAllocations() == before


def test_the_timer_adds_up_a_batch() -> None:
    y = device().zeros(1, np.uint8)
    with device().timer() as timer:
        for _ in range(8):
            kernels().write[1, 1](y)
    assert (timer.launches, round(timer.seconds, 9), y.numpy()[0]) == (8, 0.01, 8)


def test_the_first_gpu_is_the_default_and_its_context_is_released() -> None:
    retained = driver().standInRetainedContexts()
    name = os.environ.pop("KZIG_DEVICE")
    try:
        with kzig.Device() as first:
            assert (first.name, first.product, first.cpu) == ("cuda:0", "Stand-in", "sm_89")
            assert driver().standInRetainedContexts() == retained + 1
    finally:
        os.environ["KZIG_DEVICE"] = name
    assert driver().standInRetainedContexts() == retained


def test_a_full_or_lost_device() -> None:
    os.environ["STAND_IN"] = "full"
    with raises(kzig.OutOfDeviceMemoryError, "cannot allocate a buffer: OUT_OF_MEMORY"):
        device().zeros(1, np.uint8)
    del os.environ["STAND_IN"]
    for role in ("fault", "blocking fault"):
        command = [sys.executable, "-c", f"SOURCE = {SOURCE!r}{LOST}"]
        done = subprocess.run(command, env=os.environ | {"STAND_IN": role}, capture_output=True, text=True, check=False)
        assert (done.returncode, done.stdout) == (0, "the kernel failed on Stand-in: ILLEGAL_ADDRESS\n" * 3), done


if __name__ == "__main__":
    run_tests(globals())
