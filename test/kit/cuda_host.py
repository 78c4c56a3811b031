"""Runs and times a kernel through the CUDA driver, in the same way whichever compiler made it."""

import statistics
from collections.abc import Callable
from ctypes import (
    CDLL,
    POINTER,
    addressof,
    c_char_p,
    c_float,
    c_int,
    c_size_t,
    c_uint,
    c_uint64,
    c_void_p,
    create_string_buffer,
)

import numpy as np

from harness import Failure
from kernel_case import Case

Handle = c_void_p
Address = c_uint64

# The parameters of each function, as in cuda.h. All return a status.
FUNCTIONS: dict[str, list[type]] = {
    "cuInit": [c_uint],
    "cuGetErrorName": [c_int, POINTER(c_char_p)],
    "cuDeviceGet": [POINTER(c_int), c_int],
    "cuDevicePrimaryCtxRetain": [POINTER(Handle), c_int],
    "cuCtxSetCurrent": [Handle],
    "cuModuleLoadDataEx": [POINTER(Handle), c_void_p, c_uint, POINTER(c_int), POINTER(c_void_p)],
    "cuModuleGetFunction": [POINTER(Handle), Handle, c_char_p],
    "cuMemAlloc_v2": [POINTER(Address), c_size_t],
    "cuMemcpyHtoD_v2": [Address, c_void_p, c_size_t],
    "cuMemcpyDtoH_v2": [c_void_p, Address, c_size_t],
    "cuLaunchKernel": [Handle, *[c_uint] * 7, Handle, POINTER(c_void_p), POINTER(c_void_p)],
    "cuEventCreate": [POINTER(Handle), c_uint],
    "cuEventRecord": [Handle, Handle],
    "cuEventSynchronize": [Handle],
    "cuEventElapsedTime": [POINTER(c_float), Handle, Handle],
}
LAUNCH_PARAM_END, LAUNCH_PARAM_BUFFER_POINTER, LAUNCH_PARAM_BUFFER_SIZE = range(3)

WARM_UP_SAMPLES = 3
SAMPLES = 11
# Queued together, so that the time that Python takes over a launch hides behind the launch before.
LAUNCHES_PER_SAMPLE = 20


class CudaHost:
    """It frees nothing, so it suits a process that ends soon."""

    def __init__(self, ordinal: int) -> None:
        driver = CDLL("libcuda.so.1")
        self._functions = {name: getattr(driver, name) for name in FUNCTIONS}
        for name, function in self._functions.items():
            function.argtypes = FUNCTIONS[name]
        device, context = c_int(), Handle()
        self._call("cuInit", 0)
        self._call("cuDeviceGet", device, ordinal)
        self._call("cuDevicePrimaryCtxRetain", context, device)
        self._call("cuCtxSetCurrent", context)

    def measure(self, image: bytes, case: Case) -> float:
        """Checks the results of a first launch, then returns the median seconds of later ones.

        `image` is PTX or a cubin.
        """
        arrays = {name: value for name, value in case.args.items() if isinstance(value, np.ndarray)}
        buffers = {name: self._upload(array) for name, array in arrays.items()}
        launch = self._launcher(image, case, buffers)
        launch()
        case.check({name: self._download(buffers[name], array) for name, array in arrays.items()})
        samples = [self._time(launch) for _ in range(WARM_UP_SAMPLES + SAMPLES)]
        return statistics.median(samples[WARM_UP_SAMPLES:])

    def _call(self, name: str, *arguments: object) -> None:
        """ctypes passes a variable's address where the function takes a pointer to its type."""
        if status := self._functions[name](*arguments):
            error = c_char_p()
            self._functions["cuGetErrorName"](status, error)
            raise Failure(f"{name} failed with {error.value.decode() if error.value else status}")

    def _upload(self, array: np.ndarray) -> int:
        address, content = Address(), np.ascontiguousarray(array)
        self._call("cuMemAlloc_v2", address, content.nbytes)
        self._call("cuMemcpyHtoD_v2", address, content.ctypes.data, content.nbytes)
        return address.value

    def _download(self, address: int, like: np.ndarray) -> np.ndarray:
        array = np.empty(like.shape, like.dtype)
        self._call("cuMemcpyDtoH_v2", array.ctypes.data, address, array.nbytes)
        return array

    def _launcher(self, image: bytes, case: Case, buffers: dict[str, int]) -> Callable[[], None]:
        module, kernel = Handle(), Handle()
        self._call("cuModuleLoadDataEx", module, create_string_buffer(image), 0, None, None)
        self._call("cuModuleGetFunction", kernel, module, case.kernel.encode())

        packed = b""
        for name, value in case.args.items():
            scalar = np.uint64(buffers[name]) if name in buffers else value
            packed += bytes(-len(packed) % scalar.nbytes) + scalar.tobytes()
        parameters, size = create_string_buffer(packed), c_size_t(len(packed))

        def launch() -> None:
            extra = (c_void_p * 5)(
                LAUNCH_PARAM_BUFFER_POINTER,
                addressof(parameters),
                LAUNCH_PARAM_BUFFER_SIZE,
                addressof(size),
                LAUNCH_PARAM_END,
            )
            self._call("cuLaunchKernel", kernel, *case.groups, *case.group_size, 0, None, None, extra)

        return launch

    def _time(self, launch: Callable[[], None]) -> float:
        start, end, milliseconds = Handle(), Handle(), c_float()
        for event in (start, end):
            self._call("cuEventCreate", event, 0)
        self._call("cuEventRecord", start, None)
        for _ in range(LAUNCHES_PER_SAMPLE):
            launch()
        self._call("cuEventRecord", end, None)
        self._call("cuEventSynchronize", end)
        self._call("cuEventElapsedTime", milliseconds, start, end)
        return milliseconds.value / 1000 / LAUNCHES_PER_SAMPLE
