"""Operations on floats that have one right result, and conversions.

Vulkan may flush a subnormal `f32` or `f64` to zero, so a result that could be one is flushed by the program. No
program looks at the bits of a NaN.
"""

from random_programs.inputs import FLOAT_CONSTANTS
from random_programs.integers import COMPARISONS
from random_programs.numbers import Number, Value
from random_programs.writer import Form, Writer

PRECISION = {16: 11, 32: 24, 64: 53}
NORMAL_EXPONENTS = {16: (-14, 16), 32: (-126, 128), 64: (-1022, 1024)}
FLUSHED_BELOW = -20


def rounded(w: Writer, of: Number, text: str, least: int, most: int) -> Value:
    """The result of an operation whose exact magnitude lies between these powers of two."""
    least_normal, most_finite = NORMAL_EXPONENTS[of.bits]
    most = min(most, most_finite)
    if of.bits == 16:
        return w.let(of, text, (max(least, least_normal - PRECISION[16]), most))
    if least > least_normal:
        return w.let(of, text, (least, most))
    name = w.name("v")
    w.add(f"const {name}: {of} = {text};")
    is_tiny = w.let(of.truth, f"@abs({name}) < {of.splat(f'0x1p{FLUSHED_BELOW}')}")
    return w.let(of, w.select(is_tiny, of, of.splat(0), name), (FLUSHED_BELOW, most))


def constant(w: Writer, of: Number) -> Value:
    """It is comptime-known, so no operation may have only such operands."""
    return Value(of.splat(w.pick(FLOAT_CONSTANTS)), of, (-1, 8))


def operand_or_constant(w: Writer, of: Number, depth: int) -> Value:
    return constant(w, of) if w.chance(0.3) else w.operand(of, depth)


def bounds(*values: Value) -> tuple[int, int]:
    return min(value.exponents[0] for value in values), max(value.exponents[1] for value in values)


def other_float(w: Writer, of: Number) -> Number:
    return of.with_bits(w.pick([bits for bits in (16, 32, 32, 64) if bits != of.bits]))


# ---- Floats


def arithmetic(w: Writer, of: Number, depth: int) -> Value:
    left, right = w.value(of, depth), operand_or_constant(w, of, depth)
    if w.chance(0.3):
        left, right = right, left
    (left_least, left_most), (right_least, right_most) = left.exponents, right.exponents
    op = w.pick("++--***/")
    if op == "*":
        least, most = left_least + right_least, left_most + right_most
    elif op == "/":
        least, most = left_least - right_most, left_most - right_least
    else:
        least, most = min(left_least, right_least) - PRECISION[of.bits], max(left_most, right_most) + 1
    return rounded(w, of, f"{left} {op} {right}", least, most)


def fused(w: Writer, of: Number, depth: int) -> Value:
    left, right, term = w.value(of, depth), operand_or_constant(w, of, 0), operand_or_constant(w, of, depth)
    least = min(left.exponents[0] + right.exponents[0], term.exponents[0]) - 2 * PRECISION[of.bits]
    most = max(left.exponents[1] + right.exponents[1], term.exponents[1]) + 1
    return rounded(w, of, f"@mulAdd({of}, {left}, {right}, {term})", least, most)


def sign(w: Writer, of: Number, depth: int) -> Value:
    value = w.value(of, depth)
    return w.let(of, w.pick([f"-{value}", f"@abs({value})", f"{of.splat(0)} - {value}"]), value.exponents)


def unary(w: Writer, of: Number, depth: int) -> Value:
    value = w.value(of, depth)
    op = w.pick(["floor", "ceil", "trunc", "round", "sqrt"])
    return w.let(of, f"@{op}({value})", (min(value.exponents[0], 0), max(value.exponents[1], 0) + 1))


def extreme(w: Writer, of: Number, depth: int) -> Value:
    """Either zero may be the lesser, so the sum makes both positive."""
    operands = [w.value(of, depth), *(operand_or_constant(w, of, 0) for _ in range(w.between(1, 2)))]
    text = operands[0].text
    for other in operands[1:]:
        text = f"@{w.pick(['min', 'max'])}({text}, {other})"
    return w.let(of, f"{text} + {of.splat(0)}", bounds(*operands))


def choice(w: Writer, of: Number, depth: int) -> Value:
    """Often between the very numbers that are compared."""
    sides = [w.value(of, depth), constant(w, of) if w.chance(0.6) else w.leaf(of)]
    is_own = w.chance(0.7)
    condition = compare(w, *sides) if is_own else w.value(of.truth, depth)
    if is_own and w.chance(0.5):
        sides[0] = w.leaf(of)
    w.random.shuffle(sides)
    return w.let(of, w.select(condition, of, *sides), bounds(*sides))


def resize(w: Writer, of: Number, depth: int) -> Value:
    value = w.value(other_float(w, of), depth)
    return rounded(w, of, f"@floatCast({value})", *value.exponents)


def mixed(w: Writer, of: Number, depth: int) -> Value | None:
    """Arithmetic in a wider type whose result is narrowed at once."""
    if of.bits == 64:
        return None
    value = w.pick([arithmetic, arithmetic, fused])(w, of.with_bits(2 * of.bits), depth)
    return rounded(w, of, f"@floatCast({value})", *value.exponents)


def from_integer(w: Writer, of: Number, depth: int) -> Value:
    value = w.operand(w.integer_type(of.lanes), depth)
    return rounded(w, of, f"@floatFromInt({value})", 0, value.type.bits)


# ---- Integers and conditions


def to_integer(w: Writer, of: Number, depth: int) -> Value:
    """A float that does not fit counts as 0."""
    real = w.pick([each for each in w.lane_types if each.kind == "f"]).with_lanes(of.lanes)
    value, op = w.value(real, depth), w.pick(["trunc", "trunc", "trunc", "floor", "ceil", "round"])
    # Each bound is exact in the float's type.
    bits = min(of.bits - of.is_signed, NORMAL_EXPONENTS[real.bits][1] - 1)
    is_exact = bits < PRECISION[real.bits]
    above = f"> {real.splat(-1 - (of.is_signed << bits))}" if is_exact and op == "trunc" else None
    above = above or f">= {real.splat(-(of.is_signed << bits))}"
    below = f"< {real.splat(1 << bits)}"
    if op in ("ceil", "round") and bits <= PRECISION[real.bits]:
        below = f"<= {real.splat((1 << bits) - 1)}"
    fits = w.let(of.truth, f"({value} {above}) & ({value} {below})")
    if of.lanes or w.chance(0.5):
        return w.let(of, f"@{op}(@as({real}, {w.select(fits, real, value, real.splat(0))}))")
    return w.let(of, f"if ({fits}) @{op}({value}) else 0")


def compare(w: Writer, left: Value, right: Value) -> Value:
    """Each of the sixteen relations that a NaN allows, or nearly."""
    relations = [f"{left} {op} {right}" for op in COMPARISONS]
    relations += [f"({left} < {right}) | ({left} > {right})"] * 5
    relations += [f"({left} != {left}) | ({right} != {right})", f"@abs({left}) < @abs({right})"]
    relations.append(f"(@abs({left}) == {left.type.splat(f'infinity({left.type.lane})')}) | ({left} < {right})")
    return w.let(left.type.truth, f"{w.pick(['', '', '!'])}({w.pick(relations)})")


def comparison(w: Writer, of: Number, depth: int) -> Value:
    real = w.pick([each for each in w.lane_types if each.kind == "f"]).with_lanes(of.lanes)
    return compare(w, w.operand(real, depth), operand_or_constant(w, real, 0))


OPERATIONS: tuple[Form, ...] = (*[arithmetic] * 3, fused, sign, unary, extreme, choice, choice, resize, mixed)
