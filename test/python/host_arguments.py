"""numpy arrays and scalars as arguments, and arguments that are refused."""

import os
import pickle
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

import kzig
from fixture import device, kernels, raises, run_tests

PARTICLE = np.dtype([("tag", "u1"), ("mass", "f4")], align=True)


def test_any_layout_goes_in_and_comes_back() -> None:
    def views(base: Any) -> list[Any]:  # noqa: ANN401
        return [base[:2], base.T[:3], base[::2, ::-1], base[::-1, 1:4], base[1:3].T]

    for dtype in ("<u4", ">u4"):
        for index in range(5):
            base = np.arange(24, dtype=dtype).reshape(4, 6)
            expected = base.copy()
            source = np.asfortranarray(np.arange(12, dtype=dtype).reshape(views(base)[index].shape) * 100).astype(dtype)
            views(expected)[index][...] += source
            kernels().accumulate[1, 1](source, views(base)[index])
            assert np.array_equal(base, expected), (dtype, index)


def test_records_go_by_name_and_keep_their_other_fields() -> None:
    packed = np.array([(1, 5, 2), (2, 6, 3)], [("mass", ">f4"), ("other", "u2"), ("tag", "u1")])
    kernels().weigh[1, 1](np.array((0, 10), PARTICLE)[()], packed[["mass", "tag"]])
    assert packed.tolist() == [(21, 5, 2), (32, 6, 3)]
    resident = device().array([(2, 1)], PARTICLE)
    kernels().weigh[1, 1](np.array((0, 10), PARTICLE), resident)
    assert resident.numpy().tolist() == [(2, 21)]
    with raises(
        TypeError,
        "an array on the device must have the very offsets and padding of 'kernels.Particle', which takes 8 bytes",
    ):
        kernels().weigh[1, 1](np.zeros((), PARTICLE), device().zeros(1, [("tag", "u1"), ("mass", "f4")]))


def test_arrays_overlap_as_on_the_host() -> None:
    accumulate, x = kernels().accumulate[1, 1], np.ones(6, np.uint32)
    accumulate(x[:-1], x[1:])
    assert x.tolist() == [1, 2, 3, 4, 5, 6]
    accumulate(x[::2], x[::2])
    accumulate(x[::2], x[1::2])
    assert x.tolist() == [2, 4, 6, 10, 10, 16]
    with raises(TypeError, "'from' and 'to' overlap"):
        accumulate(x[::-1], x)


def test_what_is_read_only_is_never_written() -> None:
    ones, out = np.broadcast_to(np.uint32(1), 3), np.zeros(3, np.uint32)
    kernels().accumulate[1, 1](ones, out)
    assert out.tolist() == [1, 1, 1]
    for value in (ones, np.uint32(1)):
        with raises(TypeError, "parameter 'to'", "read-only"):
            kernels().accumulate[1, 1](out, value)


def test_a_failed_launch_leaves_the_array_alone() -> None:
    y = np.zeros(3, np.float32)
    with raises(kzig.KernelError, "kernels.zig:12:", "out of bounds"):
        kernels().ramp[1, 4](1, 1, y)
    assert not y.any()


def test_each_thread_hears_of_its_own_failure() -> None:
    def work(count: int) -> int:
        failures = 0
        for _ in range(20):
            try:
                kernels().ramp[1, 4](1, 1, np.zeros(count, np.float32))
            except kzig.KernelError:
                failures += 1
        return failures

    kernels()
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(work, (3, 4))) == [20, 0]


def test_dlpack_of_the_host_is_copied() -> None:
    class Producer:
        def __init__(self) -> None:
            self.array = np.zeros(2, np.float32)
            self.__dlpack__, self.__dlpack_device__ = self.array.__dlpack__, self.array.__dlpack_device__

    kernels().ramp.over(2)(1, 3, producer := Producer())
    assert producer.array.tolist() == [3, 4]


def test_scalars() -> None:
    out, scalars = np.zeros(4, np.int64), kernels().scalars[1, 1]
    scalars(out, True, "green", small=-128, maybe=None)
    assert out.tolist() == [1, 1, -128, -1]
    scalars(out, np.False_, 0, 7, np.int64(5), np.uint32(9))
    assert out.tolist() == [0, 0, 5, 9]
    for color, small, message in (
        ("blue", 0, "expected the name or number of a field"),
        (0, 128, "parameter 'small' of type 'i8': expected an integer from -128 to 127, found '128'"),
        (0, 1.5, "found '1.5'"),
        (0, "1", "found str"),
        (0, None, "found NoneType"),
    ):
        with raises(TypeError, message):
            scalars(out, True, color, small=small, maybe=None)


def test_wrong_arguments() -> None:
    ramp, y = kernels().ramp[1, 1], device().zeros(1, np.float32)
    ramp(1, 2, y)
    wrong: dict[str, tuple[object, ...]] = {
        "parameter 'y' of type '[]f32': expected dtype float32, found float64": (1, 2, np.zeros(1)),
        "expected dtype float32, found int32": (1, 2, y.view(np.int32)),
        "expected an array, found list": (1, 2, [0.0]),
        "expected an array, found NoneType": (1, 2, None),
        "cannot hold Python objects": (1, 2, np.array([None])),
        "too large for 'f32'": (1e39, 2, y),
        "found DeviceArray": (y, 2, y),
        "missing a value for parameter 'y' of ramp(a: f32, b: f32, y: []f32)": (1, 2),
        "found 4 arguments": (1, 2, y, y),
        "on another device": (1, 2, kzig.Device("sim").zeros(1, np.float32)),
    }
    for message, arguments in wrong.items():
        with raises(TypeError, message):
            ramp(*arguments)
    with raises(TypeError, "no parameter named 'z'"):
        ramp(1, 2, z=y)
    with raises(TypeError, "'a' is given more than once"):
        ramp(1, 2, y, a=1)
    with raises(TypeError, "parameter 'flags'"):
        kernels().flip[1, 1](np.array([2], np.uint8).view(bool))
    assert y.numpy().tolist() == [2]


def test_wrong_grids_and_names() -> None:
    y = device().zeros((2, 2), np.float32)
    with raises(ValueError, "for groups, found 0"):
        kernels().ramp[0, 1]
    with raises(ValueError, "for items, found 4294967296"):
        kernels().ramp.over(2**32)
    with raises(kzig.Error, "expected 'group_size'"):
        kernels().ramp[1](1, 2, y)
    with raises(TypeError, "a launch needs a grid"):
        kernels().ramp(1, 2, y)
    with raises(AttributeError, "no kernel named 'rmap'", "ramp"):
        _ = kernels().rmap
    with raises(ValueError, "gaps"):
        y[:, 0]
    with raises(TypeError, "only integers and slices"):
        y[[0, 1]]
    with raises(TypeError, "cannot be pickled"):
        pickle.dumps(y)
    with raises(BufferError, "cannot be shared"):
        y.__dlpack__()
    assert not hasattr(y, "__cuda_array_interface__")


def test_what_is_freed_closed_or_forked_is_an_error() -> None:
    y = device().zeros(2, np.float32)
    part = y[1:]
    if (child := os.fork()) == 0:
        try:
            with raises(kzig.Error, "forked"):
                y.numpy()
            os._exit(0)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    y.free()
    with raises(kzig.Error, "it may have been freed"):
        kernels().ramp[1, 1](1, 2, part)
    with kzig.Device() as other:
        y, ramp = other.zeros(2, np.float32), other.load(kernels().image).ramp
    with raises(kzig.Error, "has been closed"):
        y.numpy()
    with raises(kzig.Error, "has been closed"):
        ramp[1, 1](1, 2, y)


if __name__ == "__main__":
    run_tests(globals())
