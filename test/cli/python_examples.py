"""The examples of calling a kernel from Python."""

import os
import sys

from harness import ROOT
from shell import Shell
from spirv_drivers import SpirvDrivers

EXAMPLES = ROOT / "doc/examples"
EXPECTED = "[1.0, 3.5, 6.0, 8.5, 11.0]\n"


def test_through_launch(shell: Shell) -> None:
    path = f"PATH={shell.program.parent}{os.pathsep}{os.environ['PATH']}"
    assert shell.run("env", path, sys.executable, EXAMPLES / "host/launch_saxpy.py").stdout == EXPECTED


def test_through_pyopencl(shell: Shell) -> None:
    if SpirvDrivers(shell.program).has("opencl"):
        shell.kzig("build-obj", str(EXAMPLES / "saxpy.zig"), "-target", "spirv64-opencl", "-O", "fast")
        assert shell.run(sys.executable, EXAMPLES / "host/opencl_saxpy.py").stdout == EXPECTED
