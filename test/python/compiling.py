"""Compiling, the cache, and images in other processes."""

import ctypes
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import kzig
from fixture import SCALED, device, raises, run_tests

IMPORTING = """export fn k(out: []u32) callconv(.kernel) void {
    out[0] = @import("near.zig").value + @import("far").value + @embedFile("data").len;
}
"""
WORKER = """
import pickle, sys
import numpy as np
import kzig
add, y = kzig.Device().load(pickle.load(sys.stdin.buffer)).add, np.zeros(2, np.float32)
add.over(2)(2, y)
print(y)
add.over(3)(2, y)
"""
MAGIC = b"kzig image 1\n"


def result_of(module: kzig.Module) -> float:
    y = np.zeros(1, np.float32)
    module.add[1, 1](1, y)
    return float(y[0])


def cache_entries() -> dict[Path, int]:
    """An entry that is written again is a new file."""
    return {path: path.stat().st_ino for path in Path(os.environ["KZIG_GLOBAL_CACHE_DIR"]).glob("results/*/*")}


def test_errors_have_their_places() -> None:
    try:
        device().compile("named.zig", source=SCALED.replace("+= amount", "+= amont"))
    except kzig.CompileError as error:
        first = pickle.loads(pickle.dumps(error)).diagnostics[0]
        assert (first.severity, first.path, first.line) == ("error", str(Path("named.zig").absolute()), 3), first
        assert "named.zig:3:" in str(error) and "amont" in first.message
    else:
        raise AssertionError
    with raises(kzig.CompileError, "fatcor"):
        device().compile(source=SCALED, options={"fatcor": 2})
    with raises(kzig.CompileError, "missing.zig"):
        device().compile("missing.zig")
    with raises(TypeError, "source=TEXT"):
        device().compile(SCALED)
    with raises(kzig.Error, "unknown device 'cdua'"):
        kzig.Device("cdua")


def test_the_cache_knows_all_that_bears_on_a_result() -> None:
    def run() -> int:
        out = np.zeros(1, np.uint32)
        device().compile("k.zig", imports={"far": far}).k[1, 1](out)
        return int(out[0])

    far = "far.zig"
    files = {"k.zig": IMPORTING, "near.zig": "pub const value = 1;", far: "pub const value = 10;", "data": ""}
    for name, text in files.items():
        Path(name).write_text(text)
    assert run() == 11
    entries = cache_entries()
    assert run() == 11 and cache_entries() == entries
    for name, text, expected in (
        ("near.zig", "pub const value = 2;", 12),
        (far, "pub const value = 20;", 22),
        ("data", "abc", 25),
    ):
        Path(name).write_text(text)
        assert run() == expected
    far = "near.zig2"
    Path(far).write_text("pub const value = 30;")
    assert run() == 35
    for path in cache_entries():
        path.write_bytes(path.read_bytes()[:-1])
    assert run() == 35


def test_options_modes_and_targets_have_entries_of_their_own() -> None:
    for _ in range(2):
        assert [result_of(device().compile(source=SCALED, options={"factor": n})) for n in (2, 2.5)] == [2, 2.5]
        assert result_of(device().compile(source=SCALED.replace("1);", "4);"))) == 4
        assert not kzig.compile(source=SCALED, target="nvptx64-cuda", cpu="sm_90", optimize="fast").info[
            "has_status_block"
        ]
        assert b".target sm_80" in kzig.compile(source=SCALED, target="nvptx64-cuda", cpu="sm_80").code
        assert result_of(device().compile(source=SCALED, target="spirv64-vulkan")) == 1
    entries = cache_entries()
    device().compile(source=SCALED, options={"factor": 99}, cache=False)
    assert cache_entries() == entries


def test_threads_fill_one_entry_at_once() -> None:
    with ThreadPoolExecutor(4) as pool:
        modules = pool.map(lambda _: device().compile(source=SCALED, options={"factor": 7}), range(8))
        assert list(map(result_of, modules)) == [7] * 8


def test_compiling_lets_other_threads_run() -> None:
    os.mkfifo("pipe.zig")
    writer = threading.Thread(target=Path("pipe.zig").write_text, args=(SCALED,))
    writer.start()
    # The compiler reads until the other thread has written and closed the pipe.
    assert result_of(device().compile("pipe.zig", cache=False)) == 1
    writer.join()


def test_an_image_runs_in_another_process() -> None:
    image = device().compile(source=SCALED, options={"factor": 3}).image
    done = subprocess.run([sys.executable, "-c", WORKER], input=pickle.dumps(image), capture_output=True, check=False)
    assert done.stdout == b"[6. 6.]\n", done
    assert b"kzig.KernelError: source.zig:3:6" in done.stderr and b"y[gpu.globalId(0)]" in done.stderr, done


def test_images_keep_their_features_and_are_checked() -> None:
    source = 'export fn k(out: *u32) callconv(.kernel) void { out.* = @import("gpu").waveSize(); }'
    image = kzig.compile(source=source, target="amdgcn-amdhsa", cpu="gfx1100+wavefrontsize64")
    packed, out = bytes(image), np.zeros((), np.uint32)
    device().load(kzig.Image(packed)).k[1, 1](out)
    assert out == 64 and kzig.Image(packed).info == image.info
    with raises(kzig.Error, "the bytes are no packed image"):
        kzig.Image(image.code)
    for damaged in (packed[:-1], packed[: len(MAGIC) + 3], packed[:500] + bytes([packed[500] ^ 1]) + packed[501:]):
        with raises(kzig.Error, "the packed image is damaged or cut short"):
            kzig.Image(damaged)
    image.save("k.hsaco", "k.json")
    assert kzig.Image.load("k.hsaco", "k.json").code == image.code


def test_another_release_runs_only_its_code() -> None:
    version = kzig.__version__.encode()
    body = bytes(device().compile(source=SCALED).image)[len(MAGIC) + 8 :].replace(version, b"9" * len(version), 1)
    checksum = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
    checksum.restype = ctypes.c_uint64
    image = kzig.Image(MAGIC + checksum(body, ctypes.c_size_t(len(body))).to_bytes(8, "little") + body)
    assert result_of(kzig.Device("emu").load(image)) == 1
    with raises(kzig.Error, "the simulator cannot run an image that another release of kzig packed; compile it again"):
        device().load(image)


def test_the_default_device() -> None:
    assert (device().name, device().kind, device().target, device().cpu) == ("sim", "sim", "nvptx64-cuda", "sm_90")
    runtime = ctypes.CDLL(str(Path(os.environ["KZIG_LIBRARY"]).with_name("libkzig_runtime.so")))
    runtime.kzig_error_message.restype = ctypes.c_char_p
    no_gpu = 7
    assert runtime.kzig_device_open(None, ctypes.byref(ctypes.c_void_p())) == no_gpu
    del os.environ["KZIG_DEVICE"]
    try:
        usual = kzig.Device()
        assert "llvmpipe" not in usual.product and not usual.product.startswith("cpu")
        if usual.name == "sim":
            assert runtime.kzig_device_open(None, ctypes.byref(ctypes.c_void_p())) == no_gpu
            assert b"there is no GPU" in runtime.kzig_error_message()
    finally:
        os.environ["KZIG_DEVICE"] = "sim"


if __name__ == "__main__":
    run_tests(globals())
