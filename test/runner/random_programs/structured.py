"""Makes a larger program, of nested types and statements: a function from four words to a checksum of its work.

No program has illegal behaviour. Expressions have no effects, arithmetic wraps or saturates, and a value is
complete before it is assigned, so that no result depends on an order of evaluation.
"""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

WIDTHS = (1, 2, 3, 5, 7, 8, 8, 9, 13, 16, 16, 17, 24, 31, 32, 32, 32, 33, 40, 48, 63, 64, 64, 65, 72, 100, 128, 129)


@dataclass(frozen=True)
class Type:
    kind: Literal["bool", "int", "array", "vector", "optional", "struct", "packed", "union"]
    name: str
    parts: tuple["Type", ...] = ()
    """The fields, which are called f0, f1 and so on; or the one element type."""
    size: int = 0
    """The bits of an integer, or the length of an array or vector."""

    def __str__(self) -> str:
        return self.name

    @property
    def is_signed(self) -> bool:
        return self.name.startswith("i")


def integer(bits: int, is_signed: bool = False) -> Type:
    return Type("int", f"{'i' if is_signed else 'u'}{bits}", size=bits)


def array(length: int, element: Type) -> Type:
    return Type("array", f"[{length}]{element}", (element,), length)


BOOL = Type("bool", "bool")
U32 = integer(32)
U64 = integer(64)


@dataclass(frozen=True)
class Place:
    text: str
    type: Type
    is_mutable: bool = False
    has_address: bool = True
    """False for a packed field or a lane, to which no ordinary pointer points."""


@dataclass(frozen=True)
class Signature:
    """Of a function that takes a value and a pointer, and may return an error."""

    value: Type
    pointee: Type
    result: Type


class StructuredWriter:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.names = 0
        self.declarations: list[str] = []
        self.visible: list[Place] = []
        self.exits: list[str] = []
        self.functions: dict[Signature, list[str]] = {}
        # Few types, so that places of one type meet.
        self.integers = [integer(self.random.choice(WIDTHS), self.chance(0.5)) for _ in range(3)]
        self.types = list(self.integers)
        for _ in range(3):
            self.types.append(self.new_type())

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    # ---- Types

    def new_type(self) -> Type:
        kind = self.random.choice(["array", "array", "vector", "optional", "struct", "struct", "packed", "union"])
        length = self.random.randint(2, 3)
        if kind == "array":
            return array(length, self.random.choice(self.types))
        if kind == "vector":
            lane, length = self.random.choice(self.integers), self.random.randint(1, 5)
            return Type("vector", f"@Vector({length}, {lane})", (lane,), length)
        if kind == "optional":
            child = self.random.choice([one for one in self.types if one.kind != "optional"])
            return Type("optional", f"?{child}", (child,))
        fields = tuple(self.random.choices([BOOL, *(self.integers if kind == "packed" else self.types)], k=length))
        name = self.name("T")
        keyword = {"struct": "struct", "packed": "packed struct", "union": "union(enum)"}[kind]
        listed = ", ".join(f"f{index}: {field}" for index, field in enumerate(fields))
        self.declarations.append(f"const {name} = {keyword} {{ {listed} }};")
        return Type("union" if kind == "union" else "packed" if kind == "packed" else "struct", name, fields)

    # ---- Places

    def parts_of(self, place: Place) -> Iterator[Place]:
        """The place and all within it. An index is `?` until the place is used."""
        yield place
        whole = place.type
        if whole.kind == "array":
            yield from self.parts_of(Place(f"{place.text}[? % {whole.size}]", whole.parts[0], place.is_mutable))
        elif whole.kind == "vector":
            yield Place(f"{place.text}[{self.random.randrange(whole.size)}]", whole.parts[0], place.is_mutable, False)
        elif whole.kind in ("struct", "packed"):
            for index, field in enumerate(whole.parts):
                yield from self.parts_of(
                    Place(f"{place.text}.f{index}", field, place.is_mutable, whole.kind == "struct")
                )

    def find(self, wanted: Callable[[Place], bool]) -> Place | None:
        found = [part for place in self.visible for part in self.parts_of(place) if wanted(part)]
        if not found:
            return None
        place = self.random.choice(found)
        first, *rest = place.text.split("?")
        text = first + "".join(self.index() + piece for piece in rest)
        return Place(text, place.type, place.is_mutable, place.has_address)

    def index(self) -> str:
        if self.chance(0.4):
            return str(self.random.randrange(6))
        whole = self.random.choice([place for place in self.visible if place.type.kind == "int"])
        return f"cast(u32, {whole.text})"

    def address(self, pointee: Type) -> str | None:
        place = self.find(lambda one: one.type == pointee and one.is_mutable and one.has_address)
        return f"&{place.text}" if place else None

    # ---- Expressions

    def number(self, of: Type) -> int:
        low = -(1 << (of.size - 1)) if of.is_signed else 0
        high = low + (1 << of.size) - 1
        return self.random.choice([low, high, 0, min(high, self.random.randrange(9)), self.random.randint(low, high)])

    def literal(self, of: Type, part: Callable[[Type], str]) -> str:
        if of.kind == "bool":
            return self.random.choice(["true", "false"])
        if of.kind == "int":
            return f"@as({of}, {self.number(of)})"
        if of.kind == "optional":
            return f"@as({of}, {'null' if self.chance(0.3) else part(of.parts[0])})"
        if of.kind in ("array", "vector"):
            return f"({of}{{ {', '.join(part(of.parts[0]) for _ in range(of.size))} }})"
        fields = list(enumerate(of.parts))
        chosen = [self.random.choice(fields)] if of.kind == "union" else fields
        return f"({of}{{ {', '.join(f'.f{index} = {part(field)}' for index, field in chosen)} }})"

    def constant(self, of: Type) -> str:
        return self.literal(of, self.constant)

    def value(self, of: Type, depth: int = 2) -> str:
        if depth > 0 and self.chance(0.1):
            return f"(if ({self.condition(depth - 1)}) {self.value(of, depth - 1)} else {self.value(of, depth - 1)})"
        if of.kind == "bool":
            return self.condition(depth)
        if depth > 0 and of.kind in ("int", "vector") and self.chance(0.8):
            return self.arithmetic(of, depth - 1) if of.kind == "int" else self.lanewise(of, depth - 1)
        if self.chance(0.8 if of.kind == "int" else 0.5) and (place := self.find(lambda one: one.type == of)):
            return place.text
        if of.kind == "int" and self.chance(0.7) and (place := self.find(lambda one: one.type.kind == "int")):
            return f"cast({of}, {place.text})"
        return self.literal(of, lambda part: self.value(part, depth - 1))

    def condition(self, depth: int = 1) -> str:
        if depth > 0 and self.chance(0.2):
            return f"({self.condition(depth - 1)} {self.random.choice(['and', 'or', '!='])} {self.condition(0)})"
        if self.chance(0.3) and (place := self.find(lambda one: one.type == BOOL)):
            return place.text
        if self.chance(0.4):
            return f"({self.value(U32, depth)} >> {self.random.randrange(8)} & 1 == 0)"
        left, right = (self.value(self.random.choice(self.integers), depth) for _ in range(2))
        return f"({left} {self.random.choice(['<', '<=', '>', '>=', '==', '!='])} {right})"

    def arithmetic(self, of: Type, depth: int) -> str:
        def own() -> str:
            return self.value(of, depth)

        def other() -> str:
            return self.value(self.random.choice(self.integers), depth)

        def amount() -> str:
            return f"({self.value(U32, depth)} % {of.size})"

        def reduction() -> str:
            vectors = [one for one in self.types if one.kind == "vector"]
            op = pick([".And", ".Or", ".Xor", ".Min", ".Max"])
            return f"cast({of}, @reduce({op}, {self.value(pick(vectors), depth)}))" if vectors else own()

        pick = self.random.choice
        forms: list[Callable[[], str]] = [
            *[lambda: f"({own()} {pick(['+%', '-%', '*%', '&', '|', '^'])} {own()})"] * 4,
            lambda: f"({own()} {pick(['+|', '-|', '*|'])} {own()})",
            lambda: f"({own()} {pick(['<<', '>>'])} @intCast({amount()}))",
            lambda: f"({own()} <<| {amount()})",
            lambda: f"divide(.{pick(['trunc', 'floor', 'ceil', 'rem', 'mod'])}, {own()}, {own()})",
            lambda: f"({pick(['~', '-%'])}{own()})",
            lambda: f"@as({of}, @{pick(['min', 'max'])}({own()}, {own()}))",
            lambda: f"@{pick(['bitReverse', 'byteSwap']) if of.size % 8 == 0 else 'bitReverse'}({own()})",
            lambda: f"cast({of}, @{pick(['clz', 'ctz', 'popCount', 'abs'])}({other()}))",
            lambda: f"cast({of}, @{pick(['add', 'sub', 'mul'])}WithOverflow({own()}, {own()})[{pick([0, 1])}])",
            lambda: f"cast({of}, {other()})",
            reduction,
        ]
        return pick(forms)()

    def lanewise(self, of: Type, depth: int) -> str:
        left, right = self.value(of, depth), self.value(of, depth)
        mask = ", ".join(str(self.random.randrange(-of.size, of.size)) for _ in range(of.size))
        return self.random.choice(
            [
                f"({left} {self.random.choice(['+%', '-%', '*%', '&', '^', '+|', '-|'])} {right})",
                f"@select({of.parts[0]}, {left} < {right}, {left}, ~{right})",
                f"@shuffle({of.parts[0]}, {left}, {right}, @Vector({of.size}, i32){{ {mask} }})",
            ]
        )

    # ---- Statements. One that gives None could not be made here.

    @contextmanager
    def scope(self, *places: Place, exits: tuple[str, ...] = ()) -> Iterator[None]:
        outer = self.visible, self.exits
        self.visible, self.exits = [*self.visible, *places], [*self.exits, *exits]
        yield
        self.visible, self.exits = outer

    def block(self, depth: int, *places: Place, exits: tuple[str, ...] = (), count: int = 0) -> str:
        with self.scope(*places, exits=exits):
            lines = [f"_ = &{place.text};" for place in places]
            lines += [self.statement(depth) for _ in range(count or self.random.randint(1, 2))]
        return "\n".join(["{", *lines, "}"])

    def statement(self, depth: int) -> str:
        simple = [self.assign, self.assign, self.assign, self.variable, self.pointer, self.call, self.leave, self.copy]
        nested = [self.branch, self.switch, self.loop, self.walk, self.unwrap, self.machine]
        while True:
            text = (
                self.random.choice(nested)(depth - 1)
                if depth > 0 and self.chance(0.4)
                else self.random.choice(simple)()
            )
            if text is not None:
                return text

    def variable(self, of: Type | None = None) -> str:
        of, name = of or self.random.choice(self.types), self.name("v")
        text = f"var {name}: {of} = {self.value(of, 1)};\n_ = &{name};\ndefer sum.* = fold(sum.*, {name});"
        self.visible.append(Place(name, of, True))
        return text

    def store(self, place: Place, value: str) -> str:
        name = self.name("t")
        return f"{{ const {name}: {place.type} = {value}; {place.text} = {name}; }}"

    def assign(self) -> str | None:
        place = self.find(lambda one: one.is_mutable)
        return self.store(place, self.value(place.type)) if place else None

    def pointer(self) -> str | None:
        """One that is chosen at run time, perhaps from memory."""
        pointee, name = self.random.choice(self.types), self.name("p")
        first, second = self.address(pointee), self.address(pointee)
        if first is None or second is None:
            return None
        if self.chance(0.5):
            text = f"const {name}: *{pointee} = if ({self.condition()}) {first} else {second};"
        else:
            text = (
                f"var {name}s = [_]?*{pointee}{{ {first}, null, {second} }};\n_ = &{name}s;\n"
                f"const {name}: *{pointee} = {name}s[{self.index()} % 3] orelse {first};"
            )
        self.visible.append(Place(f"{name}.*", pointee, True))
        return f"{text}\n_ = &{name};"

    def copy(self) -> str | None:
        place = self.find(lambda one: one.is_mutable and one.type.kind == "array")
        if place is None:
            return None
        name, length = self.name("a"), place.type.size
        part = f"const {name}: []{place.type.parts[0]} = &{place.text}; const {name}n = {self.index()} % {length};"
        if self.chance(0.5):
            return f"{{ {part} @memmove({name}[0 .. {length} - {name}n], {name}[{name}n..]); }}"
        return (
            f"{{ {part} const {name}v = {self.value(place.type.parts[0], 1)}; @memset({name}[{name}n..], {name}v); }}"
        )

    def call(self) -> str | None:
        if not self.functions:
            return None
        signature, names = self.random.choice(list(self.functions.items()))
        address = self.address(signature.pointee)
        target = self.find(lambda one: one.is_mutable and one.type == signature.result)
        if address is None or target is None:
            return None
        callee = f"(if ({self.condition()}) &{names[0]} else &{names[1]})" if self.chance(0.3) else names[0]
        argument = self.name("t")
        result = f"{callee}(sum, {argument}, {address}) catch {self.value(signature.result, 0)}"
        passed = self.value(signature.value, 1)
        return f"{{ const {argument}: {signature.value} = {passed}; {self.store(target, result)} }}"

    def leave(self) -> str | None:
        return f"if ({self.condition()}) {self.random.choice(self.exits)};" if self.exits else None

    def branch(self, depth: int) -> str:
        return f"if ({self.condition()}) {self.block(depth)} else {self.block(depth)}"

    def switch(self, depth: int) -> str:
        prongs = "\n".join(f"{items} => {self.block(depth, count=1)}," for items in ("0, 5", "2...4", "else"))
        return f"switch ({self.value(U32, 1)} % 7) {{\n{prongs}\n}}"

    def loop(self, depth: int) -> str:
        label, counter = self.name("l"), self.name("n")
        start = f"var {counter}: u32 = {self.value(U32, 1)} % 4;"
        body = self.block(depth, Place(counter, U32), exits=(f"break :{label}", f"continue :{label}"))
        tail = f"if ({self.condition()}) break :{label};"
        return f"{start}\n{label}: while ({counter} != 0) : ({counter} -= 1) {{\n{body}\n{tail}\n}}"

    def walk(self, depth: int) -> str | None:
        place = self.find(lambda one: one.is_mutable and one.type.kind == "array")
        if place is None:
            return None
        name, elements = self.name("e"), f"{place.text}[{self.index()} % {place.type.size} ..]"
        return f"for ({elements}) |*{name}| {self.block(depth, Place(f'{name}.*', place.type.parts[0], True))}"

    def unwrap(self, depth: int) -> str | None:
        place = self.find(lambda one: one.type.kind in ("optional", "union"))
        if place is None:
            return None
        name = self.name("c")
        bodies = [self.block(depth, Place(name, part), count=1) for part in place.type.parts]
        if place.type.kind == "optional":
            return f"if ({place.text}) |{name}| {bodies[0]}"
        prongs = "\n".join(f".f{index} => |{name}| {body}," for index, body in enumerate(bodies))
        return f"switch ({place.text}) {{\n{prongs}\n}}"

    def machine(self, depth: int) -> str:
        """Either state can be the first, so their cycle has two entries."""
        label = self.name("l")
        states = "\n".join(
            f"{state} => {{\n{self.block(depth, exits=(f'break :{label}',), count=1)}\n"
            f"{label}_fuel -|= 1;\nif ({label}_fuel != 0) continue :{label} {self.condition()};\n}},"
            for state in ("true", "false")
        )
        return f"var {label}_fuel: u2 = 3;\n{label}: switch ({self.condition()}) {{\n{states}\n}}"

    # ---- Functions

    def function(self, signature: Signature) -> str:
        name = self.name("call")
        parameters = Place("sum.*", U64), Place("x", signature.value), Place("y.*", signature.pointee, True)
        with self.scope(*parameters, exits=("return error.Left",)):
            body = self.block(1)
            result = self.value(signature.result, 1)
        self.declarations.append(
            f"fn {name}(sum: *u64, x: {signature.value}, y: *{signature.pointee}) error{{Left}}!{signature.result} {{\n"
            f"_ = .{{ &sum, &x, &y }};\n{body}\nconst result: {signature.result} = {result};\nreturn result;\n}}"
        )
        return name

    def program(self) -> str:
        table = array(2, self.random.choice(self.types))
        self.declarations.append(f"const table: {table} = {self.constant(table)};")
        self.visible.append(Place("table", table))
        signature = Signature(*self.random.choices(self.types, k=3))
        self.functions = {signature: [self.function(signature), self.function(signature)]}

        self.visible += [Place(f"input[{index}]", U64) for index in range(4)]
        wanted = dict.fromkeys([signature.pointee, signature.result, self.types[-1], self.integers[0]])
        variables = "\n".join(self.variable(of) for of in wanted)
        body = self.block(2, count=3)
        return "\n".join(
            [
                *self.declarations,
                f"fn compute(sum: *u64, input: [4]u64) void {{\n_ = &input;\n{variables}\n{body}\n}}",
                "pub fn run(input: [4]u64) u64 {\nvar sum = input[0];\ncompute(&sum, input);\nreturn sum;\n}",
            ]
        )


def structured_program(seed: int) -> str:
    """A struct with `pub fn run(input: [4]u64) u64`. The names of test/random/checksum.zig must be in scope."""
    return f"struct {{\n{StructuredWriter(seed).program()}\n}}"
