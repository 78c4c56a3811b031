"""Operations on integers and on vectors of them: Zig's own, and the idioms that a back end has instructions for."""

from random_programs.inputs import edge_integer
from random_programs.numbers import U8, U32, Number, Value
from random_programs.writer import Form, Writer

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")


def constant(w: Writer, of: Number) -> str:
    def number() -> int:
        if w.chance(0.3):
            return of.wrap(int.from_bytes(bytes(w.pick([0, 0xFF]) for _ in range(of.lane.size))) or 0xFF)
        return of.wrap(edge_integer(w.random, of.bits) or 3)

    if of.lanes and w.chance(0.5):
        return f"{of}{{ {', '.join(str(number()) for _ in range(of.lanes))} }}"
    return of.splat(number())


def operand_or_constant(w: Writer, of: Number, depth: int) -> Value | str:
    return constant(w, of) if w.chance(0.3) else w.operand(of, depth)


def amount_type(of: Number) -> Number:
    return of.unsigned.with_bits((of.bits - 1).bit_length())


def amount(w: Writer, of: Number) -> int:
    likely = [8, 8, 16, 24, 32, of.bits - 8, of.bits - 1, w.between(1, 4), w.between(0, of.bits - 1)]
    return w.pick([each for each in likely if 0 <= each < of.bits])


def shifted(w: Writer, value: Value, op: str, by: int) -> Value:
    return w.let(value.type, f"{value} {op} {amount_type(value.type).splat(by)}")


def narrower(w: Writer, of: Number, most: int) -> Number:
    """A type of at most so many bits, of either sign."""
    widths = [each for each in (8, 8, 16, 24, 24, 32, 32) if each <= most]
    bits = w.pick([*widths, w.between(1, most)])
    return Number(of.kind if w.chance(0.75) else w.pick(["u", "i"]), bits, of.lanes)


def widened(w: Writer, narrow: Number, of: Number, depth: int) -> Value:
    return w.convert(w.operand(narrow, depth), of)


# ---- Zig's operations


def wrapping(w: Writer, of: Number, depth: int) -> Value:
    op = w.pick(["+%", "+%", "-%", "*%", "&", "|", "^"])
    return w.let(of, f"{w.value(of, depth)} {op} {operand_or_constant(w, of, depth)}")


def saturating(w: Writer, of: Number, depth: int) -> Value:
    op = w.pick(["+|", "-|", "+|", "-|", "*|", "<<|"])
    right = w.operand(amount_type(of).container, 0) if op == "<<|" else operand_or_constant(w, of, depth)
    return w.let(of, f"{w.value(of, depth)} {op} {right}")


def extreme(w: Writer, of: Number, depth: int) -> Value:
    """Two in a row are a clamp, or the least of three."""
    value = w.value(of, depth)
    for _ in range(w.between(1, 2)):
        value = w.let(of, f"@{w.pick(['min', 'max'])}({value}, {operand_or_constant(w, of, 0)})")
    return value


def shift(w: Writer, of: Number, depth: int) -> Value | None:
    if of.bits == 1:
        return None
    value, op = w.value(of, depth), w.pick(["<<", ">>"])
    if w.chance(0.7):
        return shifted(w, value, op, amount(w, of))
    by = w.operand(amount_type(of), depth)
    return w.let(of, f"{value} {op} @min({by}, {by.type.splat(of.bits - 1)})")


def unary(w: Writer, of: Number, depth: int) -> Value:
    value = w.value(of, depth)
    op = w.pick(["~", "-%", "@abs", "@bitReverse", "@byteSwap" if of.bits % 8 == 0 else "~"])
    return w.convert(w.let(of.unsigned if op == "@abs" else of, f"{op}({value})"), of)


def count(w: Writer, of: Number, depth: int) -> Value:
    value = w.value(w.integer_type(of.lanes), depth)
    result = of.unsigned.with_bits(value.type.bits.bit_length())
    return w.convert(w.let(result, f"@{w.pick(['clz', 'ctz', 'popCount'])}({value})"), of)


def resize(w: Writer, of: Number, depth: int) -> Value:
    source = w.integer_type(of.lanes) if w.chance(0.5) else narrower(w, of, of.bits)
    return w.convert(w.value(source, depth), of)


def choice(w: Writer, of: Number, depth: int) -> Value:
    condition = w.value(of.truth if w.chance(0.8) else of.truth.lane, depth)
    if condition.type == of.truth and w.chance(0.25):
        return w.convert(w.let(of.unsigned.with_bits(1), f"@intFromBool({condition})"), of)
    return w.let(of, w.select(condition, of, w.operand(of, depth), operand_or_constant(w, of, depth)))


def with_overflow(w: Writer, op: str, left: Value, right: Value | str) -> tuple[Value, Value]:
    """The result and its carry, of which one may go unused."""
    pair, of = w.name("pair"), left.type
    w.add(f"const {pair} = @{op}WithOverflow({left}, {right});")
    return Value(f"{pair}[0]", of), Value(f"{pair}[1]", of.unsigned.with_bits(1))


def overflow(w: Writer, of: Number, depth: int) -> Value:
    op = w.pick(["add", "sub", "mul"])
    result, carry = with_overflow(w, op, w.value(of, depth), operand_or_constant(w, of, depth))
    flag = w.convert(carry, of)
    return flag if w.chance(0.4) else w.let(of, f"{result} {w.pick(['+%', '^'])} {flag}")


def exact(w: Writer, of: Number, depth: int) -> Value | None:
    """An operation that promises not to overflow, under a test that it does not. Its result is widened and used."""
    if of.lanes or of.bits < 4:
        return None
    narrow = of.with_bits(w.pick([of.bits, of.bits // 2, of.bits // 2]))
    left = w.operand(narrow, depth)
    if w.chance(0.5):
        by = w.pick([narrow.bits - 1, amount(w, narrow)])
        least, greatest, text = narrow.least >> by, narrow.greatest >> by, f"@shlExact({left}, {by})"
        fits = f"{left} >= {least} and {left} <= {greatest}"
    else:
        name, op = w.pick([("add", "+"), ("sub", "-"), ("mul", "*")])
        right = operand_or_constant(w, narrow, 0)
        fits, text = f"{with_overflow(w, name, left, right)[1]} == 0", f"{left} {op} {right}"
    # The optimiser forgets the promise if it can drop the branch.
    term = w.load_volatile() if of.bits > 8 and w.chance(0.6) else w.leaf(of)
    used = f"@as({of}, {text}) {w.pick(['+%', '^', '|'])} {term}"
    return w.let(of, f"if ({fits}) {used} else {constant(w, of)}")


def division(w: Writer, of: Number, depth: int) -> Value | None:
    """Operands are often narrower than the division, since back ends have short ways for those."""
    if of.bits < 3 or (of.bits * max(of.lanes, 1) > 64 and w.chance(0.7)):
        return None
    narrow = narrower(w, of, of.bits - 1) if w.chance(0.7) else of
    dividend = widened(w, narrow, of, depth)
    op = w.pick(["divTrunc", "rem", "divTrunc", "rem", "divFloor", "divCeil", "mod"])
    if w.chance(0.25):
        divisor = of.wrap(w.pick([w.between(2, 100), -w.between(2, 9), edge_integer(w.random, of.bits)]))
        is_legal = divisor > 0 or (divisor < -1 and op != "mod")
        return w.let(of, f"@{op}({dividend}, {of.splat(divisor if is_legal else 3)})")
    by = w.operand(narrow if w.chance(0.7) else narrower(w, of, of.bits), 0)
    by = (
        w.convert(w.let(by.type, f"{by} | {by.type.splat(by.type.wrap(1))}"), of)
        if w.chance(0.6)
        else w.convert(by, of)
    )
    illegal = f"{by} {'<=' if op == 'mod' else '=='} {of.splat(0)}"
    if of.is_signed and narrow == of:
        illegal = f"({illegal}) | (({by} == {of.splat(-1)}) & ({dividend} == {of.splat(of.least)}))"
    legal = w.let(of, w.select(w.let(of.truth, illegal), of, of.splat(1), by))
    return w.let(of, f"@{op}({dividend}, {legal})")


def look_up(w: Writer, of: Number, depth: int) -> Value | None:
    """A load whose index is a sum that wraps at a byte. Further uses keep the optimiser from merging the steps."""
    if of.lanes:
        return None
    term = w.operand(U32, depth)
    total = w.let(U32, f"({term} & {(1 << w.between(4, 9)) - 1}) +% {w.between(1, 255)}")
    index = w.convert(total, Number(w.pick(["u", "i"]), 8))
    start = f"view([256]u8, {w.row()})[{-index.type.least}..].ptr"
    found = w.let(U8, f"({start} + {w.convert(index, Number('u', 64))})[0]")
    product = w.let(index.type, f"{index} *% {w.leaf(index.type)}")
    return w.let(of, " ^ ".join(w.convert(part, of).text for part in (found, total, product)))


# ---- Idioms


def field(w: Writer, of: Number, depth: int) -> Value:
    """Some bits of a number, moved and extended."""
    source = Number(w.pick(["u", "i"]), w.pick([of.bits, of.bits, max(of.bits // 2, 1)]), of.lanes)
    value = w.operand(source, depth)
    if source.bits > 1:
        value = shifted(w, value, w.pick([">>", ">>", "<<"]), amount(w, source))
    if w.chance(0.3):
        value = w.let(source, f"{value} & {constant(w, source)}")
    elif w.chance(0.4):
        value = w.convert(value, narrower(w, source, source.bits) if w.chance(0.5) else source.unsigned)
    return w.convert(value, of)


def merge(w: Writer, of: Number, depth: int) -> Value:
    """Fields that are put together, as in a permutation of bytes."""
    value = field(w, of, depth)
    for _ in range(w.between(1, 2)):
        other = field(w, of, 0) if w.chance(0.7) else w.leaf(of)
        value = w.let(of, f"{value} {w.pick(['|', '|', '|', '+%', '^'])} {other}")
    return value


def whole_bytes(w: Writer, of: Number, depth: int) -> Value | None:
    """The top bytes of one number, with their sign if it has one, beside or over those of another."""
    if of.bits not in (16, 32, 64):
        return None
    source = Number(w.pick(["i", "i", "u"]), w.pick([of.bits, of.bits, max(of.bits // 2, 16)]), of.lanes)
    down = w.pick(range(8, source.bits, 8))
    top = w.convert(w.convert(shifted(w, w.operand(source, depth), ">>", down), source.unsigned), of)
    other = w.leaf(of)
    if source.bits == of.bits:
        other = shifted(w, other, "<<", w.pick([of.bits - down, w.pick(range(8, of.bits, 8))]))
    return w.let(of, f"{top} {w.pick(['|', '|', '+%'])} {other}")


def funnel(w: Writer, of: Number, depth: int) -> Value | None:
    """A rotation, if both halves are the same."""
    if of.bits < 2:
        return None
    high = w.value(of.unsigned, depth)
    low, by = high if w.chance(0.5) else w.leaf(of.unsigned), amount(w, of) or 1
    return w.convert(w.let(of.unsigned, f"{shifted(w, high, '<<', by)} | {shifted(w, low, '>>', of.bits - by)}"), of)


def products(w: Writer, of: Number, depth: int) -> Value | None:
    """A sum of products of narrow numbers, as in a dot product or a wide multiplication."""
    if of.bits < 8:
        return None
    narrow = of.with_bits(24) if of.bits > 32 and w.chance(0.4) else narrower(w, of, of.bits // 2)

    def factor() -> Value:
        return field(w, of, 0) if w.chance(0.15) else widened(w, narrow, of, depth - 1)

    def product() -> Value:
        value = w.let(of, f"{factor()} *% {factor()}")
        return shifted(w, value, ">>", w.pick([narrow.bits, amount(w, of)])) if w.chance(0.25) else value

    total = product()
    for _ in range(w.between(0, 2)):
        term = product() if w.chance(0.6) else w.leaf(of)
        total = w.let(of, f"{total} {w.pick(['+%', '+%', '+%', '-%'])} {term}")
    return total


def carries(w: Writer, of: Number, depth: int) -> Value:
    """Two words of a long sum or difference."""
    op = w.pick(["add", "add", "sub"])
    low, carry = with_overflow(w, op, w.operand(of, depth), w.leaf(of))
    words = w.let(of, f"{w.leaf(of)} {w.pick(['+%', '-%'])} {w.leaf(of)}") if w.chance(0.7) else w.leaf(of)
    high, last = with_overflow(w, op, words, w.convert(carry, of))
    return w.let(of, f"{low} ^ {high} ^ {w.convert(last, of)}")


def polynomial(w: Writer, of: Number, depth: int) -> Value | None:
    """Small shifts and additions in turn, as in the index of an array of several dimensions."""
    if of.bits < 8:
        return None
    value = w.operand(of, depth)
    term = w.convert(Value("group()", U32), of) if not of.lanes and w.chance(0.5) else w.leaf(of)
    for _ in range(w.between(2, 5)):
        value = w.let(of, f"({value} << {amount_type(of).splat(w.between(1, 4))}) +% {term}")
    return value


def distance(w: Writer, of: Number, depth: int) -> Value:
    left, right = w.value(of, depth), w.operand(of, depth)
    condition = w.let(of.truth, f"{left} {w.pick(COMPARISONS[:4])} {right}")
    return w.let(of, w.select(condition, of, f"{left} -% {right}", w.pick([f"{right} -% {left}", of.splat(0)])))


# ---- Conditions


def comparison(w: Writer, of: Number, depth: int) -> Value:
    left = w.operand(w.integer_type(of.lanes), depth)
    return w.let(of, f"{left} {w.pick(COMPARISONS)} {w.operand(left.type, depth)}")


def bit_test(w: Writer, of: Number, depth: int) -> Value:
    value = w.operand(w.integer_type(of.lanes), depth)
    bit = value.type.wrap(1 << w.pick([0, amount(w, value.type)]))
    return w.let(of, f"{value} & {value.type.splat(bit)} {w.pick(['==', '!='])} {value.type.splat(0)}")


def id_test(w: Writer, of: Number, depth: int) -> Value | None:
    """Only the high bits of the item's id are the same throughout a wave."""
    if of.lanes:
        return None
    return w.let(of, f"item() & {shifted(w, w.leaf(U32), '<<', w.between(4, 5))} {w.pick(['==', '!='])} 0")


def logic(w: Writer, of: Number, depth: int) -> Value | None:
    if depth < 0:
        return None
    op = w.pick(["&", "|", "^"] if of.lanes else ["and", "or", "!="])
    return w.let(of, f"{w.value(of, depth)} {op} {w.pick(['', '!'])}{w.value(of, 0)}")


def known_condition(w: Writer, of: Number, depth: int) -> Value | None:
    known = [value for value in w.visible if value.type == of]
    return w.pick(known) if known else None


SIMPLE: tuple[Form, ...] = (wrapping, wrapping, wrapping, shift, resize, choice)
OPERATIONS: tuple[Form, ...] = (saturating, extreme, unary, count, overflow, exact, division, look_up)
IDIOMS: tuple[Form, ...] = (field, merge, whole_bytes, funnel, products, products, carries, polynomial, distance, exact)
CONDITIONS: tuple[Form, ...] = (*[comparison] * 4, bit_test, bit_test, id_test, logic, logic, known_condition)
