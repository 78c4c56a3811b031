"""The state of a small program while it is written, and the steps that all its topics share.

A program is in single-assignment form: each operation is a line `const vN: T = ...;`. Zig refuses a constant that is
not used, so whoever asks for a value must use it.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TypeVar

from random_programs.inputs import COUNTS, FLOAT_EXPONENTS, GROUPS, RESULT_BYTES
from random_programs.numbers import U32, Number, Value

T = TypeVar("T")

Form = Callable[["Writer", Number, int], Value | None]
"""Computes a value of a type from operands of a depth. It gives None, and writes nothing, if it cannot."""


@dataclass(frozen=True)
class Program:
    seed: int
    topic: str
    text: str
    """A struct, as test/random/prelude.zig describes it."""
    groups: int
    floats: tuple[tuple[int, Number], ...] = ()
    """The offset and type of each result that is a float. Any NaN there is as good as another."""
    has_wide_atomics: bool = False
    """Of 64 bits, on memory that other items can reach."""


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.declarations: list[str] = []
        self.lines: list[str] = []
        self.visible: list[Value] = []
        self.forms: dict[str, Sequence[Form]] = {}
        """For each kind of number."""
        self.lane_types: list[Number] = []
        """Few, so that values of one type meet."""
        self.groups = GROUPS
        self.floats: list[tuple[int, Number]] = []
        self.has_wide_atomics = False
        self.uniform_share = self.pick([0, 0, 0.3, 0.6, 1])
        """Of the inputs. AMD's chips have other instructions for what is the same in all lanes."""
        self.mixes_words = False
        """Whether each word of a long input is drawn apart, so that only some are the same in all lanes."""
        self._names = 0
        self._result_bytes = 0

    # ---- Chance

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, choices: Sequence[T]) -> T:
        return self.random.choice(choices)

    def between(self, low: int, high: int) -> int:
        return self.random.randint(low, high)

    def integer_type(self, lanes: int = 0) -> Number:
        return self.pick([each for each in self.lane_types if each.is_integer]).with_lanes(lanes)

    # ---- Lines

    def name(self, prefix: str) -> str:
        self._names += 1
        return f"{prefix}{self._names}"

    def add(self, line: str) -> None:
        self.lines.append(line)

    def let(self, of: Number, text: str, exponents: tuple[int, int] = (0, 0)) -> Value:
        value = Value(self.name("v"), of, exponents)
        self.add(f"const {value}: {of} = {text};")
        self.visible.append(value)
        return value

    @contextmanager
    def block(self, head: str, tail: str = "}") -> Iterator[None]:
        outer = list(self.visible)
        self.add(f"{head} {{")
        yield
        self.add(tail)
        self.visible = outer

    @contextmanager
    def function(self, head: str, parameters: Sequence[Value] = ()) -> Iterator[None]:
        """Writes a declaration. The host keeps the safety checks, so that it would notice illegal behaviour."""
        outer = self.lines, self.visible
        self.lines, self.visible = [], list(parameters)
        with self.block(head):
            if self.chance(0.7):
                self.add("@setRuntimeSafety(is_host);")
            yield
        self.declarations += self.lines
        self.lines, self.visible = outer

    # ---- Values

    def value(self, of: Number, depth: int) -> Value:
        if depth <= 0 and of.kind != "bool":
            return self.leaf(of)
        while True:
            if result := self.pick(self.forms[of.kind])(self, of, depth - 1):
                return result

    def operand(self, of: Number, depth: int) -> Value:
        """Often shallower, which keeps a deep expression small."""
        return self.value(of, depth if self.chance(0.4) else 0)

    def leaf(self, of: Number) -> Value:
        """The latest value is mostly the other operand, so it is not used again."""
        known = [value for value in self.visible[:-1] if value.type == of]
        if self.chance(min(0.4, 0.12 * len(known))):
            return self.pick(known)
        if of.is_integer and not of.lanes and self.chance(0.08):
            return self.convert(Value("group()" if self.chance(self.uniform_share) else "item()", U32), of)
        return self.load(of)

    def row(self) -> str:
        return "common()" if self.chance(self.uniform_share) else "own"

    def load(self, of: Number) -> Value:
        """An input."""
        stored = of.container if of.kind == "f" else of.container.unsigned
        if self.mixes_words and stored.bits >= 64 and of.is_integer and not of.lanes:
            bits = self.pick([32, 64])
            words = ", ".join(self._word(bits) for _ in range(stored.bits // bits))
            return self.convert(self.let(stored, f"@bitCast([_]u{bits}{{ {words} }})"), of)
        if stored.bits > 64:
            count = stored.size // 8
            words = f"{self.row()}.u64s[{self.between(0, COUNTS['u64'] - count)}..][0..{count}].*"
            return self.convert(self.let(stored, f"@bitCast({words})"), of)
        array, count = f"{self.row()}.{stored.lane}s", COUNTS[str(stored.lane)]
        if of.lanes:
            text = f"{array}[{self.between(0, count - of.lanes)}..][0..{of.lanes}].*"
        else:
            text = f"{array}[{self.between(0, 7)}]"
        if of.kind == "f":
            return self.let(of, text, FLOAT_EXPONENTS[of.bits])
        return self.convert(self.let(stored, text), of)

    def _word(self, bits: int) -> str:
        if self.chance(0.2):
            return str(self.pick([0, 0, 1, 2**bits - 1]))
        return f"{self.row()}.u{bits}s[{self.between(0, 7)}]"

    def load_volatile(self) -> str:
        """A `u8`, as an expression that keeps its block from being merged with others."""
        return f"loadVolatile(&{self.row()}.u8s[{self.between(0, 7)}])"

    def convert(self, value: Value, to: Number) -> Value:
        """Truncates an integer, or extends it as its own sign says."""
        if value.type == to:
            return value
        resized = replace(to, kind=value.type.kind)
        text = f"@truncate({value})" if to.bits < value.type.bits else value.text
        return self.let(to, text if resized == to else f"@bitCast(@as({resized}, {text}))")

    def select(self, condition: Value, of: Number, first: Value | str, second: Value | str) -> str:
        if condition.type.lanes:
            return f"@select({of.lane}, {condition}, {first}, {second})"
        return f"if ({condition}) {first} else {second}"

    # ---- Results

    def has_room(self, of: Number) -> bool:
        return self._next_offset(of) + of.size <= RESULT_BYTES

    def reserve(self, of: Number) -> int:
        """The offset of a new result."""
        assert self.has_room(of)
        offset = self._next_offset(of)
        self._result_bytes = offset + of.size
        if of.kind == "f":
            self.floats.append((offset, of))
        return offset

    def put(self, value: Value, offset: int | None = None) -> None:
        """Stores a result."""
        of = value.type.container
        stored = f"[{of.lanes}]{of.lane}" if of.lanes else str(of)
        whole = value if of.kind == "f" else self.convert(value, of)
        self.add(f"at({stored}, out, {self.reserve(of) if offset is None else offset}).* = {whole};")

    def _next_offset(self, of: Number) -> int:
        return self._result_bytes + -self._result_bytes % of.lane.size
