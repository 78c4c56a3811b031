"""Atomic operations whose results do not depend on the order of the items."""

from random_programs.numbers import BOOL, Number, Value
from random_programs.writer import Writer

ORDERS = (".monotonic", ".monotonic", ".monotonic", ".acquire", ".release", ".acq_rel", ".seq_cst")


def operand(w: Writer, of: Number) -> Value:
    """No float is -0, since either zero may be the lesser."""
    value = w.leaf(of)
    return w.let(of, f"{value} + 0", value.exponents) if of.kind == "f" else value


def order_in(spaces: list[str], order: str) -> str:
    return f"betweenGroups({order})" if "global" in spaces and order != ".monotonic" else order


def own_cell(w: Writer, of: Number, offset: int, spaces: list[str]) -> str:
    """A pointer to a cell that only this item uses. In shared memory its neighbours may be of the same word."""
    if "stack" in spaces:
        w.add(f"var variable: {of} = undefined;")
    cells = {"global": f"at({of}, out, {offset})", "shared": f"sharedOf({of})", "stack": "&variable"}
    if len(spaces) == 1:
        w.add(f"const cell = {cells[spaces[0]]};")
    else:
        first, second = (f"generic({cells[space]})" for space in spaces)
        w.add(f"const cell = if ({w.value(BOOL, 1)}) {first} else {second};")
    return "cell"


def write_own_updates(w: Writer, of: Number) -> None:
    """Each old value is a result. The last one overwrites the global cell, padding and all."""
    offset = w.reserve(of.container)
    spaces = w.random.sample(["global", "shared", "stack"], w.pick([1, 1, 2]))
    w.has_wide_atomics = of.bits > 32 and spaces != ["stack"]
    cell = own_cell(w, of, offset, spaces)
    w.add(f"@atomicStore({of}, {cell}, {operand(w, of)}, {order_in(spaces, w.pick(['.monotonic', '.release']))});")
    ops = ["Xchg", "Add", "Add", "Sub", "Min", "Max"]
    if of.is_integer:
        ops += ["And", "Nand", "Or", "Xor", "compare"]
    for _ in range(w.between(1, 2)):
        op, value, order = w.pick(ops), operand(w, of), order_in(spaces, w.pick(ORDERS))
        if op == "compare":
            text = f"@cmpxchgStrong({of}, {cell}, {w.leaf(of)}, {value}, {order}, .monotonic) orelse ~{value}"
        else:
            text = f"@atomicRmw({of}, {cell}, .{op}, {value}, {order})"
        w.put(w.let(of, text))
    w.put(w.let(of, f"@atomicLoad({of}, {cell}, {order_in(spaces, w.pick(['.monotonic', '.acquire']))})"), offset)


def write_contended_update(w: Writer, of: Number) -> None:
    """All the items of a group, or some, do one commutative operation on a result of the first item."""
    offset, value = w.reserve(of), w.leaf(of)
    w.has_wide_atomics = of.bits > 32
    op = w.pick(["Add", "Add", "Sub", "Xor", "Min", "Max", "And", "Or"])
    guard = f"if ({w.value(BOOL, 1)}) " if w.chance(0.5) else ""
    w.add(f"{guard}_ = @atomicRmw({of}, at({of}, firstOfGroup(out), {offset}), .{op}, {value}, .monotonic);")


def write_subnormal_sum(w: Writer) -> None:
    of = Number("u", 32)
    cell = f"at(u32, out, {w.reserve(of)})"
    w.add(f"{cell}.* = {w.leaf(of)} >> 10;\naddSubnormal({cell}, {w.leaf(of)} >> 10);")


def write_atomics(w: Writer) -> None:
    of = w.pick([each for each in w.lane_types if each.bits <= 64])
    if of.is_integer and w.chance(0.3):
        write_contended_update(w, of.container)
    elif of.bits == 32 and of.kind == "f" and w.chance(0.3):
        write_subnormal_sum(w)
    else:
        write_own_updates(w, of)
