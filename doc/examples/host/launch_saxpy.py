#!/usr/bin/env python3
"""Calls a kernel through `kzig launch`, on the simulator or on any device. Usage: launch_saxpy.py [DEVICE]"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

SOURCE = Path(__file__).parents[1] / "saxpy.zig"


def saxpy(a: float, x: np.ndarray, y: np.ndarray, device: str) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        np.save(f"{folder}/x.npy", x)
        np.save(f"{folder}/y.npy", y)
        grid = ["--items", str(y.size), "--group-size", "64"]
        arguments = [f"a={a}", f"x={folder}/x.npy", f"y={folder}/y.npy"]
        subprocess.run(
            ["kzig", "launch", SOURCE, "saxpy", "--device", device, *grid, *arguments, "--out", folder], check=True
        )
        return np.asarray(np.load(f"{folder}/y.npy"))


if __name__ == "__main__":
    device = sys.argv[1] if len(sys.argv) > 1 else "sim"
    print(saxpy(2.5, np.arange(5, dtype=np.float32), np.ones(5, dtype=np.float32), device).tolist())
