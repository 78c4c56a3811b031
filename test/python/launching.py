"""Launches on arrays that stay on the device. These run on each device."""

import contextlib
import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import kzig
from fixture import SCALED, device, kernels, raises, run_tests

DIGITS = """export fn step(out: []u32, digit: u32) callconv(.kernel) void {
    out[0] = out[0] *% 3 +% digit;
}
"""


def test_grids_and_arguments() -> None:
    y, ramp = device().zeros(8, np.float32), kernels().ramp
    ramp[2, 4](2.5, b=1, y=y)
    assert y.numpy().tolist() == [1 + 2.5 * i for i in range(8)]
    ramp.over(4)(np.float64(-1), np.int32(0), y[4:])
    ramp[[1], (2, 1, 1)](y=y[:2], b=9, a=0)
    assert y.numpy().tolist() == [9, 9, 6, 8.5, 0, -1, -2, -3]


def test_a_chosen_group_size_runs_no_other_item() -> None:
    for items, size in (((257,), 1), ((960,), 192), ((1000,), 250), ((6, 10, 7), 60)):
        out = device().zeros(2, np.uint32)
        kernels().count.over(items)(out)
        assert out.numpy().tolist() == [np.prod(items), size], items


def test_shared_memory_and_addresses() -> None:
    out = device().zeros(2, np.uint32)
    kernels().shared[1, 1, 64](out[0])
    kernels().follow[1, 1](np.array((out[1].address,), [("to", "u8")]))
    assert out.numpy().tolist() == [16, 42]


def test_prints_globals_and_the_first_failure() -> None:
    module, out = device().load(kernels().image), device().zeros(4, np.uint32)
    module.write_global("total", 10)
    module.write_global("table", [[1, 2], [3, 4]])
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        for index in (1, 4, 2, 5):
            module.store[1, 1](out, index)
        with raises(kzig.KernelError, "kernels.zig:18:8", "index 4, len 4", "out[index] = total;"):
            device().wait()
    assert printed.getvalue() == "index 1\nindex 4\n"
    assert out.numpy().tolist() == [0, 14, 0, 0]
    assert module.read_global("total") == 21 and module.read_global("limit") == 7
    assert module.read_global("table").tolist() == [[1, 2], [3, 4]]
    assert kernels().read_global("total", np.uint16).tolist() == [100, 0]


def test_launches_that_are_batched_keep_their_order() -> None:
    step, out = device().compile(source=DIGITS, optimize="fast").step[1, 1], device().zeros(1, np.uint32)
    expected = 0
    with device().timer() as timer:
        for digit in range(700):
            step(out, digit)
            expected = (expected * 3 + digit) % 2**32
            if digit % 100 == 99:
                # Its array is freed while the launch may be with the driver.
                step(device().zeros(1, np.uint32), 1)
    assert out.numpy()[0] == expected and timer.launches == 707 and timer.seconds > 0


def test_numbers_reach_the_kernel_whole_in_a_loop() -> None:
    """From its second launch on, a kernel takes these by a shorter way."""
    source = """export fn k(out: []f64, a: i8, b: u16, c: i32, d: u64, e: f32, f: f64) callconv(.kernel) void {
        out[0..6].* = .{ a, b, c, @floatFromInt(d >> 32), e, f };
    }"""
    k, out = device().compile(source=source).k[1, 1], device().zeros(6, np.float64)
    for a, b, c, d, e, f in (
        (0, 0, 0, 0, 0, 0),
        (-128, 65535, -1, 2**62, -1, 0.1),
        (-1, 1, 2**31 - 1, 2**64 - 1, np.inf, 7),
    ):
        k(out, a, np.uint16(b), c, d, np.float32(e), f)
        assert out.numpy().tolist() == [a, b, c, d >> 32, e, f]
    for wrong in ((128, 0, 0, 0, 0), (0, -1, 0, 0, 0), (0, 0, 0.5, 0, 0), (0, 0, 0, -1, 0), (0, 0, 0, 0, 1e39)):
        with raises(TypeError, "parameter"):
            k(out, *wrong, 0)


def test_a_refusal_amid_a_batch_stops_what_follows() -> None:
    add, y = device().compile(source=SCALED, optimize="fast").add, device().zeros(4, np.float32)
    add[1, 4](1, y)
    add[1, 4, 2**30](10, y)
    add[1, 4](100, y)
    with raises(kzig.Error, "shared memory"):
        device().wait()
    assert y.numpy().tolist() == [1] * 4


def test_threads_share_a_kernel() -> None:
    add = device().compile(source=SCALED, optimize="fast").add[1, 4]

    def work(amount: int) -> list[float]:
        y = device().zeros(4, np.float32)
        for _ in range(200):
            add(amount, y)
        return list(y.numpy())

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(work, (1, 2, 3))) == [[200 * amount] * 4 for amount in (1, 2, 3)]


def test_views_share_memory() -> None:
    host = np.arange(24, dtype=">i4").reshape(4, 6).T
    array = device().array(host)
    assert (array.shape, array.dtype, array.nbytes, len(array)) == ((6, 4), np.dtype("<i4"), 96, 6)
    array[1] = -1
    array.reshape(-1)[22:].write([7, 8])
    array.view(np.uint8)[0, :1] = 9
    host[1], host[5, 2:], host[0, 0] = -1, [7, 8], 9
    assert np.array_equal(array, host) and array[-1, -1].numpy() == 8 and array[3:3].numpy().shape == (0, 4)


def test_running_out_of_memory() -> None:
    for size in (2**60, 2**70):
        with raises(kzig.OutOfDeviceMemoryError, "bytes"):
            device().zeros(size, np.uint8)
    assert device().zeros((), "2u1").numpy().tolist() == [0, 0]


if __name__ == "__main__":
    run_tests(globals())
