"""Float expressions that have one right result, compared bit for bit with numpy's. maths.py and web.py run them."""

import math
import tempfile
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness import Failure, execute

Floats = NDArray[np.floating[Any]]
Reference = Callable[[Floats, Floats, Floats], Any]
# Builds a source file, and gives what its kernel makes of the operands.
Launch = Callable[[Path, Floats], Floats]

GROUP_SIZE = 64
SAMPLES = 8192

# Each expression reads its own copy of the operands, so that a driver optimises it alone.
KERNEL = """
const gpu = @import("gpu");
const T = f{bits};
const U = u{bits};
const I = i{bits};

fn number(holds: bool) T {{
    return if (holds) 1 else 0;
}}

fn convert(int: anytype) T {{
    return @floatFromInt(int);
}}

export fn apply(operands: [*]const [{count}][3]T, out: [*][{count}]T) callconv(.kernel) void {{
    const item = gpu.globalId(0);
{statements}
}}
"""
STATEMENT = "    {{ const a, const b, const c = operands[item][{0}]; _ = .{{ a, b, c }}; out[item][{0}] = {1}; }}"


def fused(a: Floats, b: Floats, c: Floats) -> Floats:
    def nearest(x: float, y: float, z: float) -> float:
        if not (math.isfinite(x) and math.isfinite(y)):
            return x * y + z
        if not math.isfinite(z):
            return z
        if (exact := Fraction(x) * Fraction(y) + Fraction(z)) == 0:
            return x * y + z
        info = np.finfo(a.dtype)
        # The denominator is a power of two.
        exponent = exact.numerator.bit_length() - exact.denominator.bit_length()
        last_place = Fraction(2) ** (max(exponent, int(info.minexp)) - int(info.nmant))
        rounded = abs(round(exact / last_place) * last_place)
        return (math.inf if rounded > Fraction(float(info.max)) else float(rounded)) * (1 if exact > 0 else -1)

    return np.array([nearest(*row) for row in zip(a.tolist(), b.tolist(), c.tolist(), strict=True)], a.dtype)


def half_away(a: Floats) -> Floats:
    return np.where(abs(a - np.trunc(a)) >= 0.5, np.trunc(a) + np.sign(a), np.trunc(a))


OPERATIONS: dict[str, Reference] = {
    "a + b": lambda a, b, c: a + b,
    "a - b": lambda a, b, c: a - b,
    "a * b": lambda a, b, c: a * b,
    "a / b": lambda a, b, c: a / b,
    "@sqrt(a)": lambda a, b, c: np.sqrt(a),
    "@mulAdd(T, a, b, c)": fused,
    "@floor(a)": lambda a, b, c: np.floor(a),
    "@ceil(a)": lambda a, b, c: np.ceil(a),
    "@trunc(a)": lambda a, b, c: np.trunc(a),
    "@round(a)": lambda a, b, c: half_away(a),
    # Of two zeros either may be chosen, and the sum makes them alike.
    "@min(a, b) + 0": lambda a, b, c: np.fmin(a, b) + 0,
    "@max(a, b) + 0": lambda a, b, c: np.fmax(a, b) + 0,
    "number(a != b)": lambda a, b, c: a != b,
    "number(!(a < b))": lambda a, b, c: ~(a < b),
    "convert(@as(U, @bitCast(a)))": lambda a, b, c: a.view(f"u{a.itemsize}"),
    "convert(@as(I, @bitCast(a)))": lambda a, b, c: a.view(f"i{a.itemsize}"),
    "if (@abs(a) < 3e4) convert(@as(I, @intFromFloat(a))) else 1": (
        lambda a, b, c: np.where(abs(a) < a.dtype.type(3e4), np.trunc(a) + 0, 1)
    ),
    "@as(f16, @floatCast(a))": lambda a, b, c: a.astype(np.float16),
}

# Drivers change these, unless they are kept from it.
REWRITTEN: dict[str, Reference] = {
    "a * b + c": lambda a, b, c: a * b + c,
    "a * b + a * c": lambda a, b, c: a * b + a * c,
    "(a + b) - a": lambda a, b, c: (a + b) - a,
    "(a + 3) + 0x1.001p-10": lambda a, b, c: (a + 3) + 4097 / 2**22,
    "a * 3 * 1.375": lambda a, b, c: a * 3 * 1.375,
    "a + 0": lambda a, b, c: a + 0,
    "0 - a": lambda a, b, c: 0 - a,
    "a * 0": lambda a, b, c: a * 0,
    "a - a": lambda a, b, c: a - a,
    "a * number(b < c)": lambda a, b, c: a * (b < c),
    "a - @floor(a)": lambda a, b, c: a - np.floor(a),
    "number(a != a)": lambda a, b, c: np.isnan(a),
    "@mulAdd(T, 0x1.004p0, 0x1.004002p0, a)": (
        lambda a, b, c: fused(np.full_like(a, 1 + 2**-10), np.full_like(a, 1 + 2**-10 + 2**-23), a)
    ),
}


def triples(dtype: np.dtype[Any], may_flush: bool) -> Floats:
    """Three rows: each triple of some special values, then numbers of all sizes, then moderate ones."""
    largest = float(np.finfo(dtype).max)
    positive = [0, 0.3, 0.5, 1, 2.5, largest, math.inf]
    special = np.array([*positive, *(-float(value) for value in positive), math.nan], dtype)
    specials = np.array(np.meshgrid(special, special, special)).reshape(3, -1)
    chance = np.random.default_rng(dtype.itemsize)
    count = SAMPLES - specials.shape[1]
    any_size = np.frombuffer(chance.bytes(3 * count * dtype.itemsize), dtype).reshape(3, -1)
    has_subnormal_square = abs(any_size) < np.sqrt(np.finfo(dtype).smallest_normal)
    # A signalling NaN is not ignored by every `@min`.
    any_size = np.where(np.isnan(any_size) | (may_flush & has_subnormal_square), dtype.type(7), any_size)
    moderate = (chance.standard_normal((3, count)) * 4).astype(dtype)
    return np.concatenate([specials, np.where(np.arange(count) % 2 == 0, any_size, moderate)], axis=1)


def is_subnormal(values: Floats) -> NDArray[np.bool_]:
    return np.asarray((values != 0) & (abs(values) < np.finfo(values.dtype).smallest_normal))


def launch_with_kzig(command: list[str | Path], source: Path, operands: Floats) -> Floats:
    """`command` launches the kernel `apply` of maths.zig."""
    np.save(source.with_name("operands"), operands)
    shape = ["--groups", str(SAMPLES // GROUP_SIZE), "--group-size", str(GROUP_SIZE)]
    buffers = ["--out", "results", "operands=operands.npy", f"out=zeros:{SAMPLES}"]
    execute([*command, *shape, *buffers], source.parent).expect_status(0)
    results: Floats = np.load(source.parent / "results/out.npy")
    return results


def evaluate(launch: Launch, expressions: list[str], rows: Floats) -> Floats:
    """For each expression, its result on each triple."""
    statements = "\n".join(STATEMENT.format(index, text) for index, text in enumerate(expressions))
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "maths.zig")
        source.write_text(KERNEL.format(bits=8 * rows.itemsize, count=len(expressions), statements=statements))
        return launch(source, np.repeat(rows.T[:, None, :], len(expressions), axis=1)).T


def check(launch: Launch, bits: int, may_flush: bool) -> int:
    references = OPERATIONS | (REWRITTEN if bits == 32 else {})
    faults = []
    with np.errstate(all="ignore"):
        rows = triples(np.dtype(f"float{bits}"), may_flush)
        for (text, reference), found in zip(references.items(), evaluate(launch, list(references), rows), strict=True):
            wanted = reference(*rows).astype(rows.dtype)
            agrees = ((found == wanted) & (np.signbit(found) == np.signbit(wanted))) | np.isnan(found) & np.isnan(
                wanted
            )
            agrees |= may_flush & is_subnormal(wanted)
            if not agrees.all():
                at = agrees.argmin()
                faults.append(f"{text} of {rows[:, at].tolist()} is {wanted[at]!r}, not {found[at]!r}")
    if faults:
        raise Failure("\n".join(faults))
    return len(references)
