#!/usr/bin/env python3
"""Calls a kernel through PyOpenCL. First: kzig build-obj saxpy.zig -target spirv64-opencl -O fast"""

from pathlib import Path

import numpy as np
import pyopencl as cl
from pyopencl.array import to_device

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
# Without this option, division and square roots of f32 are approximate.
program = cl.Program(context, Path("saxpy.spv").read_bytes()).build("-cl-fp32-correctly-rounded-divide-sqrt")

x = to_device(queue, np.arange(5, dtype=np.float32))
y = to_device(queue, np.ones(5, dtype=np.float32))
# A slice is two arguments: its pointer, then its length.
program.saxpy(queue, (64,), (64,), np.float32(2.5), x.data, np.uint64(x.size), y.data, np.uint64(y.size))
print(y.get().tolist())
