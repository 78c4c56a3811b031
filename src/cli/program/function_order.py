"""Lists the functions that everyday compilations run, for the linker to put side by side.

Usage: function_order.py KZIG OUTPUT

Those are a twentieth of the program, but as LLVM's libraries have them they lie on most of its pages, and the
system takes longer to map them than kzig takes to compile a small kernel.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).with_name("typical_kernels.zig")

NVIDIA = ["build-obj", "-target", "nvptx64-cuda", "-mcpu", "sm_90"]
AMD = ["build-lib", "-dynamic", "-target", "amdgcn-amdhsa", "-mcpu", "gfx1100"]
VULKAN = ["build-obj", "-target", "spirv64-vulkan"]
FAST = ["-O", "fast"]

# Each adds what those before it do not need.
COMMANDS = [NVIDIA, AMD, [*NVIDIA, *FAST], [*AMD, *FAST], VULKAN]


def functions_run_by(command: list[str], folder: Path) -> list[str]:
    profile = folder / "profile"
    callgrind = ["valgrind", "--quiet", "--tool=callgrind", "--demangle=no", "--compress-strings=no"]
    subprocess.run(
        [*callgrind, f"--callgrind-out-file={profile}", *command], cwd=folder, check=True, stdout=subprocess.DEVNULL
    )
    # A quote and a number follow the name in a recursive call.
    return sorted(set(re.findall(r"^fn=([\w.$]+)(?:'\d+)?$", profile.read_text(), re.MULTILINE)))


def main() -> None:
    kzig, output = sys.argv[1:]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        functions = functions_run_by([kzig, "version"], folder)
        for command in COMMANDS:
            functions += functions_run_by([kzig, *command, str(SOURCE), "--global-cache-dir", name], folder)
    Path(output).write_text("".join(f"{function}\n" for function in dict.fromkeys(functions)))


if __name__ == "__main__":
    main()
