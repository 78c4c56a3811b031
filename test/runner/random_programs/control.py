"""Branches and loops over a few variables, in which the lanes of a wave go different ways or the same."""

from random_programs.numbers import BOOL, U8, Number, Value
from random_programs.writer import Writer


class Flow:
    def __init__(self, w: Writer) -> None:
        self.w = w
        self.variables = [Value(w.name("x"), w.integer_type()) for _ in range(w.between(1, 2))]
        self.counter: Value | None = None
        """Of the innermost loop."""
        self.trace = w.reserve(U8)
        """Of a result that blocks store to, which keeps them from becoming selects."""
        self.wide = w.leaf(Number("u", 64))
        """It outlives all the blocks, and a part of it costs no instruction."""

    def write(self) -> None:
        w = self.w
        for variable in self.variables:
            start = w.leaf(variable.type).text if w.chance(0.6) else variable.type.splat(variable.type.wrap(99))
            w.add(f"var {variable}: {variable.type} = {start};\n_ = &{variable};")
        w.pick([self.branch, self.branch, self.choose_and_branch, self.loop, self.loop, self.switch])(
            w.between(0, 1), []
        )
        if w.chance(0.5):
            self.branch(0, [])
        for variable in self.variables:
            w.put(variable)
        w.put(self.wide)

    def condition(self) -> str:
        w = self.w
        first = w.value(BOOL, 1)
        if w.chance(0.5):
            return first.text
        return f"{first} {w.pick(['and', 'or'])} {w.load_volatile()} & 1 == 0"

    def statements(self, depth: int, exits: list[str]) -> None:
        w = self.w
        if depth > 0:
            w.pick([self.branch, self.choose_and_branch, self.loop, self.switch])(depth - 1, exits)
        if depth == 0 or w.chance(0.5):
            self.assign()
        if w.chance(0.4):
            w.add(f"at(u8, out, {self.trace}).* +%= {w.between(1, 99)};")
        if exits and w.chance(0.4):
            w.add(f"if ({self.condition()}) {w.pick(exits)};")

    def assign(self) -> None:
        w = self.w
        variable = w.pick(self.variables)
        if w.chance(0.4):
            source = self.wide if w.chance(0.6) else w.leaf(w.integer_type())
            w.add(f"{variable} = {w.convert(source, variable.type)};")
            return
        old = w.let(variable.type, variable.text)
        w.add(f"{variable} = {old} {w.pick(['+%', '-%', '^', '*%'])} {w.value(variable.type, w.between(0, 1))};")

    def branch(self, depth: int, exits: list[str]) -> None:
        has_else = self.w.chance(0.4)
        with self.w.block(f"if ({self.condition()})"):
            self.statements(depth, exits)
        if has_else:
            with self.w.block("else"):
                self.statements(0, exits)

    def choose_and_branch(self, depth: int, exits: list[str]) -> None:
        """One comparison both chooses a value and decides whether a loop runs up to it."""
        w = self.w
        of = self.counter.type if self.counter else Number(w.pick(["u", "i"]), w.pick([32, 64, 64]))
        left, right = self.counter or w.load(of), w.load(of)
        condition = w.let(BOOL, f"{left} {w.pick(['<', '>'])} {right}")
        first = w.load(of)
        ends = [w.let(of, f"{first} +% {w.convert(w.load(Number('u', 2)), of)}") for _ in range(2)]
        last = w.let(of, w.select(condition, of, *ends))
        with w.block(f"if ({w.pick(['', '!'])}{condition})"):
            self.walk(first, last)

    def walk(self, first: Value, last: Value) -> None:
        """A loop that tests at its end, so that no block comes between it and the branch before."""
        w = self.w
        counter = w.name("n")
        w.add(f"var {counter} = {first};")
        with w.block(f"while (true) : ({counter} +%= 1)"):
            self.assign()
            w.add(f"at(u8, out, {self.trace}).* +%= {w.load_volatile()};")
            w.add(f"if ({counter} == {last}) break;")

    def switch(self, depth: int, exits: list[str]) -> None:
        w = self.w
        cases = w.random.sample(["0", "1, 5", "2...3", "4", "6"], w.between(2, 3))
        with w.block(f"switch ({w.leaf(Number('u', 3))})"):
            for index, case in enumerate(cases):
                with w.block(f"{case} =>", "},"):
                    self.statements(depth if index == 0 else 0, exits)
            w.add("else => {},")

    def loop(self, depth: int, exits: list[str]) -> None:
        """It counts from some number to one that is a little greater, perhaps round the end of its type."""
        w = self.w
        start = w.leaf(Number(w.pick(["u", "i"]), w.pick([8, 32, 32, 64, 64])))
        of, label, counter = start.type, w.name("loop"), w.name("n")
        end = w.let(of, f"{start} +% {w.convert(w.leaf(Number('u', w.between(2, 3))), of)}")
        w.add(f"var {counter} = {start};")
        head = len(w.lines)
        with w.block(f"while ({counter} != {end}) : ({counter} +%= 1)"):
            outer, self.counter = self.counter, Value(counter, of)
            w.visible += [self.counter] * 2
            self.statements(depth, [*exits, f"break :{label}", f"continue :{label}"])
            self.counter = outer
        if any(f":{label};" in line for line in w.lines[head:]):
            w.lines[head] = f"{label}: {w.lines[head]}"
