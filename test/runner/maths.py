#!/usr/bin/env python3
"""Measures the float builtins of GPU targets against MPFR, on seeded random and special values.

The tests named "exact" are those of exact_floats.py.
"""

import ctypes
import math
import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from pathlib import Path

import numpy as np

import exact_floats
from harness import Failure, execute, is_selected, parser, run_all
from spirv_drivers import SpirvDrivers

TARGETS = {
    "nvptx": ["-target", "nvptx64-cuda", "-mcpu", "sm_90"],
    "amdgcn": ["-target", "amdgcn-amdhsa", "-mcpu", "gfx1100"],
}
DXIL = ["-target", "dxil-direct3d", "--device", "emu"]
DRIVERS = ("vulkan", "opencl", "webgpu")

# The widths whose subnormal numbers a device may take for zero, as arguments and as results.
FLUSHED = {"vulkan": (32, 64), "webgpu": (32,), "dxil": (32,)}

# The greatest error allowed, in units in the last place. MPFR has the same names, but for `rem`.
BOUNDS = {"sin": 2, "cos": 2, "tan": 4, "exp": 2, "exp2": 2, "log": 2, "log2": 2, "log10": 2, "sqrt": 0.5, "rem": 0}

# Each value travels as two words, so that one kernel serves every width.
KERNEL = """
const gpu = @import("gpu");
const Bits = @Int(.unsigned, @bitSizeOf({type}));

fn read(words: [2]u64) {type} {{
    return @bitCast(@as(Bits, @truncate(@as(u128, @bitCast(words)))));
}}

export fn apply(xs: [*]const [2]u64, ys: [*]const [2]u64, out: [*][{count}][2]u64) callconv(.kernel) void {{
    const item = gpu.globalId(0);
    const x = read(xs[item]);
    const y = read(ys[item]);
    inline for (.{{ {calls} }}, 0..) |result, i| out[item][i] = @bitCast(@as(u128, @as(Bits, @bitCast(result))));
}}
"""


@dataclass(frozen=True)
class Format:
    """An encoding. Floats are handled as their bits, since Python has only one of these formats."""

    bits: int
    precision: int
    exponent_bits: int

    @property
    def bias(self) -> int:
        return (1 << (self.exponent_bits - 1)) - 1

    @property
    def stored_bits(self) -> int:
        """Those of the significand. Only f80 stores its leading one."""
        return self.bits - 1 - self.exponent_bits

    def pack(self, negative: bool, field: int, fraction: int) -> int:
        significand = fraction | int(field != 0) << (self.precision - 1)
        return negative << (self.bits - 1) | field << self.stored_bits | significand % (1 << self.stored_bits)

    def near(self, number: Fraction | float) -> int:
        """A float beside a number that is not zero, or the closest normal one."""
        exponent = min(max(math.frexp(number)[1] - 1, 1 - self.bias), self.bias)
        leading = 1 << (self.precision - 1)
        fraction = round(abs(Fraction(number)) / Fraction(2) ** exponent * leading) - leading
        return self.pack(number < 0, exponent + self.bias, min(max(fraction, 0), leading - 1))

    def is_subnormal(self, bits: int) -> bool:
        return 0 < bits % (1 << (self.bits - 1)) < 1 << self.stored_bits

    def text(self, bits: int) -> str:
        sign = "-" * (bits >> (self.bits - 1))
        field = bits >> self.stored_bits & (2 * self.bias + 1)
        fraction = bits % (1 << (self.precision - 1))
        if field == 2 * self.bias + 1:
            return "nan" if fraction else f"{sign}inf"
        significand = fraction | int(field != 0) << (self.precision - 1)
        return f"{sign}{significand:#x}p{max(field, 1) - self.bias - self.precision + 1}"


FORMATS = [Format(16, 11, 5), Format(32, 24, 8), Format(64, 53, 11), Format(80, 64, 15), Format(128, 113, 15)]


@cache
def quarter_turn() -> Fraction:
    """pi/2 by Machin's formula, with enough digits for the largest float."""
    one = 1 << 17000

    def arctan_of_inverse(number: int) -> int:
        total, power, index = 0, one // number, 0
        while power:
            total += (-1) ** index * (power // (2 * index + 1))
            power, index = power // number**2, index + 1
        return total

    return Fraction(8 * arctan_of_inverse(5) - 2 * arctan_of_inverse(239), one)


def hardest_angle(form: Format, exponent: int) -> int:
    """A float near 2**exponent that is all but a multiple of pi/2, from the continued fraction of its last place."""
    turns = Fraction(2) ** (exponent - form.precision + 1) / quarter_turn() % 1
    significand = turns.limit_denominator((1 << form.precision) - 1).denominator
    spare = form.precision - significand.bit_length()
    return form.pack(False, exponent + form.bias - spare, (significand << spare) % (1 << (form.precision - 1)))


# The f32 and the f64 that are nearest to a multiple of pi/2.
HARDEST_ANGLES = [16367173 * 2.0**72, 6381956970095103 * 2.0**797]


def arguments(form: Format, count: int, chance: random.Random) -> Iterator[int]:
    top = 2 * form.bias + 1
    ones = (1 << (form.precision - 1)) - 1
    for negative in (False, True):
        for field, fraction in [(0, 0), (0, 1), (0, ones), (1, 0), (form.bias, 0), (top - 1, ones), (top, 0)]:
            yield form.pack(negative, field, fraction)
    yield form.pack(False, top, ones)
    yield from map(form.near, HARDEST_ANGLES)

    def between(low: float, high: float) -> int:
        return form.near(low + (high - low) * Fraction(chance.getrandbits(128), 2**128))

    for _ in range(count // 6):
        yield form.pack(chance.random() < 0.5, chance.randrange(top), chance.getrandbits(form.precision - 1))
        yield between(-8, 8)
        yield between(0.5, 2)
        yield between(-form.bias - form.precision - 2, form.bias + 2)
        yield between(0, 2 ** chance.randrange(4, 24))
        yield form.near(quarter_turn() * chance.randrange(1, 2 ** chance.randrange(1, 24)))
    for _ in range(count // 30):
        yield hardest_angle(form, chance.randrange(1, form.bias + 1))
        yield hardest_angle(form, chance.randrange(1, min(form.bias + 1, 2 * form.precision)))


class Number(ctypes.Structure):
    """`mpfr_t`."""

    _fields_ = [
        ("precision", ctypes.c_long),
        ("sign", ctypes.c_int),
        ("exponent", ctypes.c_long),
        ("limbs", ctypes.c_void_p),
    ]


class Reference:
    PRECISION = 192
    NEAREST = 0

    def __init__(self, form: Format, may_flush: bool) -> None:
        self.form = form
        self.may_flush = may_flush
        self.mpfr = ctypes.CDLL("libmpfr.so.6")
        self.mpfr.mpfr_get_d.restype = ctypes.c_double
        self.x, self.y, self.exact, self.found = numbers = [ctypes.pointer(Number()) for _ in range(4)]
        for number in numbers:
            self.mpfr.mpfr_init2(number, ctypes.c_long(self.PRECISION))

    def error(self, name: str, x: str, y: str, found: str) -> float:
        """In ulp. It is infinite if a NaN, an infinity or the sign of a zero is wrong."""
        mpfr, form = self.mpfr, self.form
        for number, text in ((self.x, x), (self.y, y), (self.found, found)):
            mpfr.mpfr_set_str(number, text.encode(), 0, self.NEAREST)
        if name == "rem":
            mpfr.mpfr_fmod(self.exact, self.x, self.y, self.NEAREST)
        else:
            getattr(mpfr, f"mpfr_{name}")(self.exact, self.x, self.NEAREST)

        exact = self.exact.contents
        if mpfr.mpfr_nan_p(self.exact) or found == "nan":
            return 0 if mpfr.mpfr_nan_p(self.exact) and found == "nan" else math.inf
        if exact.sign != self.found.contents.sign:
            return math.inf
        if mpfr.mpfr_inf_p(self.exact) or exact.exponent > form.bias + 1:
            return 0 if found.endswith("inf") else math.inf
        if self.may_flush and mpfr.mpfr_zero_p(self.found) and exact.exponent < 2 - form.bias:
            return 0
        last_place = max(exact.exponent, 2 - form.bias) - form.precision
        mpfr.mpfr_sub(self.found, self.found, self.exact, self.NEAREST)
        mpfr.mpfr_mul_2si(self.found, self.found, ctypes.c_long(-last_place), self.NEAREST)
        return abs(float(mpfr.mpfr_get_d(self.found, self.NEAREST)))


def launch(command: list[str | Path], form: Format, xs: list[int], ys: list[int]) -> list[list[int]]:
    """For each pair of arguments, the result of each function."""
    calls = ", ".join("@rem(x, y)" if name == "rem" else f"@{name}(x)" for name in BOUNDS)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "maths.zig").write_text(KERNEL.format(type=f"f{form.bits}", count=len(BOUNDS), calls=calls))
        for buffer, values in (("xs", xs), ("ys", ys)):
            np.save(folder / buffer, np.array([(value % 2**64, value >> 64) for value in values], np.uint64))
        shape = ["--groups", str(len(xs)), "--group-size", "1"]
        buffers = ["--out", "results", "xs=xs.npy", "ys=ys.npy", f"out=zeros:{len(xs)}"]
        execute([*command, *shape, *buffers], folder).expect_status(0)
        rows = np.load(folder / "results/out.npy").tolist()
    return [[low | high << 64 for low, high in row] for row in rows]


def measure(command: list[str | Path], form: Format, may_flush: bool, samples: int, title: str) -> int:
    chance = random.Random(form.bits)
    xs = list(arguments(form, samples, chance))
    special = xs[:15]
    ys = chance.sample(xs, len(xs)) + special * len(special)
    xs += [x for x in special for _ in special]

    reference = Reference(form, may_flush)
    worst = dict.fromkeys(BOUNDS, (0.0, ""))
    for x, y, results in zip(xs, ys, launch(command, form, xs, ys), strict=True):
        texts = form.text(x), form.text(y)
        for name, result in zip(BOUNDS, map(form.text, results), strict=True):
            if may_flush and (form.is_subnormal(x) or (name == "rem" and form.is_subnormal(y))):
                continue
            if (error := reference.error(name, *texts, result)) > worst[name][0]:
                worst[name] = (error, f"x = {texts[0]}, y = {texts[1]} gives {result}")

    print(f"{title}: {', '.join(f'{name} {error:.2f}' for name, (error, _) in worst.items())}", flush=True)
    if faults := [f"@{name}: {case}" for name, (error, case) in worst.items() if error > BOUNDS[name]]:
        raise Failure("\n".join(["errors beyond their bounds", *faults]))
    return len(BOUNDS)


def main() -> int:
    flags = parser(__doc__)
    flags.add_argument("--samples", type=int, default=3000, help="random arguments for each type; default: 3000")
    flags.add_argument("--device", default="sim", help="for nvptx and amdgcn, as for kzig launch; default: sim")
    flags.add_argument("--wide", action="store_true", help="also f80 and f128 on the other targets, which is slow")
    args = flags.parse_args()
    ways = {target: [*choice, "--device", args.device] for target, choice in TARGETS.items()}
    ways["dxil"] = DXIL
    ways |= {driver: ["--device", driver] for driver in filter(SpirvDrivers(args.kzig).has, DRIVERS)}
    tests: dict[str, Callable[[], int]] = {}
    for way, choice in ways.items():
        command = [args.kzig, "launch", "maths.zig", "apply", "-O", "fast", *choice]
        for form in FORMATS:
            title = f"f{form.bits} on {way}"
            may_flush = form.bits in FLUSHED.get(way, ())
            if args.wide or form.bits <= 64 or way in TARGETS:
                tests[title] = partial(measure, command, form, may_flush, args.samples, title)
            if form.bits <= 64 and way in ("dxil", "webgpu"):
                run = partial(exact_floats.launch_with_kzig, command)
                tests[f"exact {title}"] = partial(exact_floats.check, run, form.bits, may_flush)
    return run_all({title: test for title, test in tests.items() if is_selected(title, args.names)}, args.jobs)


if __name__ == "__main__":
    sys.exit(main())
