"""Chooses what a program is about, and which types and operations it uses.

Each program uses only a few, so that they meet one another. It is small, since compiling it is what takes the time.
"""

from collections.abc import Callable

from random_programs import floats, integers, vectors
from random_programs.atomics import write_atomics
from random_programs.calls import write_call_with_frame, write_calls
from random_programs.control import Flow
from random_programs.memory import Copies, write_variable
from random_programs.numbers import Number
from random_programs.structured import structured_program
from random_programs.writer import Form, Program, Writer

MACHINE_WIDTHS = (8, 16, 16, 32, 32, 32, 32, 32, 64, 64)
ODD_WIDTHS = (1, 1, 2, 3, 4, 5, 7, 9, 13, 17, 23, 24, 24, 24, 25, 31, 33, 40, 48, 63)
LONG_WIDTHS = (65, 72, 100, 128, 128, 129)


def choose_types(w: Writer, widths: tuple[int, ...], float_share: float = 0) -> None:
    """There is always an integer."""
    w.lane_types = [Number(w.pick(["u", "i"]), w.pick(widths)) for _ in range(2)]
    if w.chance(float_share):
        w.lane_types += [Number("f", w.pick([16, 32, 32, 64])) for _ in range(2)]


def choose_forms(w: Writer, *integer_forms: Form) -> None:
    w.forms = {"u": integer_forms, "i": integer_forms, "bool": integers.CONDITIONS}


def some(w: Writer, forms: tuple[Form, ...], count: int) -> list[Form]:
    return w.random.sample(forms, count) * 2


def put_expressions(w: Writer, choose_type: Callable[[], Number], depth: int, lines: int) -> None:
    """At least one, and more until the function has so many lines."""
    for _ in range(8):
        of = choose_type()
        if not w.has_room(of):
            return
        w.put(w.value(of, depth))
        if len(w.lines) >= lines:
            return


# ---- The topics


def idioms(w: Writer) -> None:
    choose_types(w, MACHINE_WIDTHS)
    choose_forms(w, *some(w, integers.IDIOMS, 2) * 2, *some(w, integers.OPERATIONS, 1), *integers.SIMPLE)
    put_expressions(w, w.integer_type, w.between(1, 3), lines=50)


def odd_widths(w: Writer) -> None:
    is_long = w.chance(0.15)
    choose_types(w, LONG_WIDTHS + (64,) if is_long else ODD_WIDTHS + MACHINE_WIDTHS)
    choose_forms(w, *some(w, integers.OPERATIONS, 3), *some(w, integers.IDIOMS, 1), *integers.SIMPLE)
    put_expressions(w, w.integer_type, w.between(2, 3), lines=12 if is_long else 40)


def mixed_words(w: Writer) -> None:
    w.mixes_words = True
    w.uniform_share = 0.5
    choose_types(w, (48, 64, 64, 96, 128, 128, 128, 192))
    choose_forms(w, *some(w, integers.OPERATIONS, 2), *some(w, integers.IDIOMS, 1), *integers.SIMPLE)
    put_expressions(w, w.integer_type, w.between(1, 2), lines=12)


def division(w: Writer) -> None:
    choose_types(w, MACHINE_WIDTHS * 4 + ODD_WIDTHS)
    choose_forms(w, *[integers.division] * 20, *integers.SIMPLE)
    put_expressions(w, w.integer_type, 1, lines=24)


def integer_vectors(w: Writer) -> None:
    choose_types(w, ODD_WIDTHS + MACHINE_WIDTHS * 2 + (8, 8, 16, 16))
    choose_forms(w, *some(w, integers.OPERATIONS + integers.IDIOMS, 2), *integers.SIMPLE, *vectors.INTEGER_MOVES)
    w.forms["bool"] = (*integers.CONDITIONS, vectors.reduce)
    lanes = w.pick([0, 1, 2, 2, 3, 3, 4, 4, 5])
    if not lanes:
        w.forms["u"] = w.forms["i"] = (*w.forms["u"], *[vectors.reduce, vectors.extract] * 8)
    put_expressions(w, lambda: w.integer_type(lanes), w.between(2, 3), lines=20)


def wide_vectors(w: Writer) -> None:
    lane = Number(w.pick(["u", "i"]), w.pick([1, 4, 8, 8, 16, 16, 24, 32, 32, 64]))
    w.lane_types = [lane]
    choose_forms(w, integers.wrapping, integers.shift, integers.extreme, integers.choice, vectors.shuffle)
    w.put(w.value(lane.with_lanes(min(w.pick([7, 8, 8, 9, 12, 16, 16, 32]), vectors.most_lanes(lane))), 1))


def float_arithmetic(w: Writer) -> None:
    choose_types(w, MACHINE_WIDTHS, float_share=1)
    choose_forms(w, *integers.SIMPLE)
    lanes = w.pick([0, 0, 0, 0, 2, 2, 3])
    w.forms["f"] = (*floats.OPERATIONS, *some(w, floats.OPERATIONS, 3), *(vectors.MOVES if lanes else ()))
    w.forms["bool"] = (floats.comparison, floats.comparison, *integers.CONDITIONS)
    put_expressions(w, lambda: w.pick(w.lane_types[2:]).with_lanes(lanes), w.between(2, 3), lines=12 if lanes else 30)


def conversions(w: Writer) -> None:
    choose_types(w, LONG_WIDTHS if w.chance(0.04) else ODD_WIDTHS + MACHINE_WIDTHS * 2, float_share=1)
    choose_forms(w, *[floats.to_integer] * 12, *integers.SIMPLE)
    w.forms["f"] = (*[floats.from_integer] * 4, floats.resize, floats.resize, floats.arithmetic, floats.sign)
    lanes = w.pick([0, 0, 0, 0, 2, 3])
    put_expressions(w, lambda: w.pick(w.lane_types).with_lanes(lanes), w.between(1, 2), lines=10 if lanes else 20)


def control_flow(w: Writer) -> None:
    choose_types(w, MACHINE_WIDTHS + (1, 64))
    choose_forms(w, *integers.SIMPLE, integers.choice, integers.choice)
    w.uniform_share = w.pick([0, 0.5, 1])
    Flow(w).write()


def calls(w: Writer) -> None:
    choose_types(w, ODD_WIDTHS + MACHINE_WIDTHS * 3 + (72, 128), float_share=0.3)
    choose_forms(w, *integers.SIMPLE)
    (write_call_with_frame if w.chance(0.2) else write_calls)(w)


def atomics(w: Writer) -> None:
    choose_types(w, MACHINE_WIDTHS + (8, 5, 24), float_share=0.5)
    choose_forms(w, *integers.SIMPLE)
    write_atomics(w)


def copies(w: Writer) -> None:
    choose_types(w, (32,))
    choose_forms(w, *integers.SIMPLE)
    Copies(w).write()


def variables(w: Writer) -> None:
    choose_types(w, ODD_WIDTHS + MACHINE_WIDTHS + LONG_WIDTHS[:3], float_share=0.7)
    choose_forms(w, *integers.SIMPLE)
    write_variable(w)


def structured(w: Writer) -> None:
    """Several times as large as the others."""
    w.groups = 1
    w.declarations.append(f"const inner = {structured_program(w.random.getrandbits(64))};")
    w.add("at(u64, out, 0).* = inner.run(own.u64s[0..4].*);")


SHARES: dict[Callable[[Writer], None], int] = {
    idioms: 20,
    odd_widths: 12,
    mixed_words: 4,
    division: 7,
    integer_vectors: 9,
    wide_vectors: 2,
    float_arithmetic: 10,
    conversions: 7,
    control_flow: 10,
    calls: 5,
    atomics: 5,
    copies: 5,
    variables: 2,
    structured: 2,
}
TOPICS = {topic.__name__: topic for topic in SHARES}


def random_program(seed: int, topic_names: list[str]) -> Program:
    """A program about one of these topics. None has illegal behaviour, and each has one right result."""
    w = Writer(seed)
    allowed = [TOPICS[name] for name in topic_names]
    (topic,) = w.random.choices(allowed, [SHARES[each] for each in allowed])
    # Code in a kernel differs from code in a function: its arguments are uniform, and its stack addresses constant.
    inlining = "noinline " if w.chance(0.25) else ""
    with w.function(f"pub {inlining}fn run(own: Row, out: Results) void"):
        w.add("_ = .{own};")
        topic(w)
    text = "\n".join(["struct {", f"pub const groups = {w.groups};", *w.declarations, "}"])
    return Program(seed, topic.__name__, text, w.groups, tuple(w.floats), w.has_wide_atomics)
