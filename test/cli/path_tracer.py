"""doc/examples/path_tracer.zig, at a small size."""

import struct
import zlib

import numpy as np
import numpy.typing as npt

from harness import ROOT
from shell import Shell
from spirv_drivers import SpirvDrivers

SOURCE = str(ROOT / "doc/examples/path_tracer.zig")
# Neither fills its last group, and the samples take two launches.
WIDTH, HEIGHT, SAMPLES = 44, 22, 20


def decode_png(png: bytes) -> npt.NDArray[np.int64]:
    """Of 8-bit RGB, in which every row has the filter 'average'."""
    assert png.startswith(b"\x89PNG\r\n\x1a\n")
    chunks, rest = {}, png[8:]
    while rest:
        end = 8 + int.from_bytes(rest[:4])
        assert zlib.crc32(rest[4:end]) == int.from_bytes(rest[end : end + 4])
        chunks[rest[4:8]], rest = rest[8:end], rest[end + 4 :]
    assert list(chunks) == [b"IHDR", b"IDAT", b"IEND"]
    width, height, *form = struct.unpack(">IIBBBBB", chunks[b"IHDR"])
    rows = np.frombuffer(zlib.decompress(chunks[b"IDAT"]), np.uint8).reshape(height, 1 + 3 * width)
    assert form == [8, 2, 0, 0, 0] and (rows[:, 0] == 3).all()

    padded = np.zeros((height + 1, width + 1, 3), np.int64)
    for y, x in np.ndindex(height, width):
        padded[y + 1, x + 1] = (rows[y, 1 + 3 * x :][:3] + (padded[y + 1, x] + padded[y, x + 1]) // 2) % 256
    return padded[1:, 1:]


def test_the_simulator_and_vulkan_draw_the_same_picture(shell: Shell) -> None:
    has_vulkan = SpirvDrivers(shell.program).has("vulkan")
    shell.kzig("build-exe", SOURCE, f"-Dwidth={WIDTH}", f"-Dsamples={SAMPLES}", "-Doutput=small.png")

    def draw(device: str) -> npt.NDArray[np.int64]:
        shell.run("env", f"KZIG_DEVICE={device}", "./path_tracer")
        return decode_png(shell.read("small.png"))

    picture = draw("sim")
    assert picture.shape == (HEIGHT, WIDTH, 3)
    red, green, blue = picture.transpose(2, 0, 1)
    vermilion, floor = red > 2 * green, blue > red + 20
    assert 0.02 < vermilion.mean() < 0.2 < 0.4 < floor.mean()
    if has_vulkan:
        # Rounding may send a path another way, which changes its pixel by more than a step.
        assert np.abs(draw("vulkan") - picture).mean() < 1
