"""Runs a saved image through libkzig_runtime: many queued launches on one buffer, and then a panic."""

import ctypes
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from harness import Failure

SOURCE = """
const gpu = @import("gpu");
export fn count(out: []u32) callconv(.kernel) void {
    out[gpu.globalId(0)] += 1;
}
"""
ITEMS, GROUP_SIZE, LAUNCHES = 256, 64, 1000
KERNEL_FAILED = 2


def run(library: Path, device_name: str, code: Path, info: Path) -> None:
    """`code` and `info` are `SOURCE` in a mode with safety."""
    runtime = ctypes.CDLL(str(library))
    runtime.kzig_error_message.restype = ctypes.c_char_p

    def call(name: str, *arguments: object, expecting: int = 0) -> None:
        if (result := getattr(runtime, f"kzig_{name}")(*arguments)) != expecting:
            raise Failure(f"kzig_{name} gave {result}: {runtime.kzig_error_message().decode()}")

    device, image, module, buffer = (ctypes.c_void_p() for _ in range(4))
    counts = np.zeros(ITEMS, np.uint32)
    size = ctypes.c_size_t(counts.nbytes)
    call("device_open", device_name.encode(), ctypes.byref(device))
    call("image_load", bytes(code), bytes(info), ctypes.byref(image))
    call("module_load", device, image, ctypes.byref(module))
    call("buffer_allocate", device, size, ctypes.byref(buffer))

    def launcher(groups: int) -> Callable[[], None]:
        # A kzig_grid and a kzig_argument, whose members all have one size.
        grid = (ctypes.c_uint32 * 11)(groups, 0, 0, 0, 0, 0, GROUP_SIZE)
        argument = (ctypes.c_uint64 * 4)(buffer.value or 0, 0, 0, counts.nbytes)
        return partial(call, "launch", module, b"count", grid, argument, ctypes.c_size_t(1))

    launch = launcher(ITEMS // GROUP_SIZE)
    for _ in range(LAUNCHES):
        launch()
    call("buffer_read", buffer, ctypes.c_size_t(0), ctypes.c_void_p(counts.ctypes.data), size)
    if (counts != LAUNCHES).any():
        raise Failure(f"after {LAUNCHES} launches the counts are {counts}")
    launcher(ITEMS // GROUP_SIZE + 1)()
    call("device_wait", device, None, expecting=KERNEL_FAILED)
    call("device_close", device)
