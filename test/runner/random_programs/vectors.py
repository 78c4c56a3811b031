"""Operations that make vectors, move their lanes, and take them apart."""

from random_programs.floats import bounds
from random_programs.inputs import COUNTS, RESULT_BYTES
from random_programs.numbers import Number, Value
from random_programs.writer import Form, Writer


def most_lanes(lane: Number) -> int:
    """Of a vector that fits the inputs and the results."""
    return COUNTS[str(lane.lane)] if lane.kind == "f" else min(RESULT_BYTES // lane.lane.size, 32)


def few_lanes(w: Writer, of: Number) -> int:
    """The time to compile grows with the lanes."""
    return min(w.pick([1, 2, 2, 3, 3, 4, 4, 5]), most_lanes(of))


def shuffle(w: Writer, of: Number, depth: int) -> Value | None:
    if not of.lanes:
        return None
    source = of if w.chance(0.6) else of.with_lanes(few_lanes(w, of))
    first, second = w.value(source, depth), w.operand(source, depth)
    mask = ", ".join(str(w.between(-source.lanes, source.lanes - 1)) for _ in range(of.lanes))
    return w.let(of, f"@shuffle({of.lane}, {first}, {second}, [_]i32{{ {mask} }})", bounds(first, second))


def build(w: Writer, of: Number, depth: int) -> Value | None:
    if not of.lanes:
        return None
    scalars = [w.operand(of.lane, depth) for _ in range(min(of.lanes, w.between(1, 3)))]
    lanes = ", ".join(scalars[index % len(scalars)].text for index in range(of.lanes))
    return w.let(of, f".{{ {lanes} }}" if len(scalars) > 1 else f"@splat({scalars[0]})", bounds(*scalars))


def extract(w: Writer, of: Number, depth: int) -> Value | None:
    """Only an array takes an index that is not comptime-known."""
    if of.lanes:
        return None
    vector = w.value(of.with_lanes(few_lanes(w, of)), depth)
    lanes = vector.type.lanes
    if w.chance(0.5):
        return w.let(of, f"{vector}[{w.between(0, lanes - 1)}]", vector.exponents)
    return w.let(of, f"@as([{lanes}]{of}, {vector})[{w.leaf(Number('u', 8))} % {lanes}]", vector.exponents)


def reduce(w: Writer, of: Number, depth: int) -> Value | None:
    if of.lanes:
        return None
    vector = w.value(of.with_lanes(few_lanes(w, w.integer_type() if of.kind == "bool" else of)), depth)
    ops = ["And", "Or", "Xor"] if of.kind == "bool" else ["And", "Or", "Xor", "Min", "Max", "Add", "Mul"]
    return w.let(of, f"@reduce(.{w.pick(ops)}, {vector})")


def reinterpret(w: Writer, of: Number, depth: int) -> Value | None:
    """The same bits in lanes of another width."""
    total = of.bits * max(of.lanes, 1)
    widths = [bits for bits in range(1, 65) if total % bits == 0 and total // bits <= 8 and bits != of.bits]
    if not widths:
        return None
    bits = w.pick(widths)
    source = Number(w.pick(["u", "i"]), bits, 0 if bits == total else total // bits)
    return w.let(of, f"@bitCast({w.operand(source, depth)})")


MOVES: tuple[Form, ...] = (shuffle, shuffle, build, extract)
INTEGER_MOVES: tuple[Form, ...] = (*MOVES, reduce, reinterpret)
