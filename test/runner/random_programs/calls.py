"""Calls that are not inlined: direct, through a pointer, and recursive, with numbers and aggregates by value."""

from dataclasses import dataclass, replace

from random_programs.numbers import BOOL, U32, Number, Value
from random_programs.writer import Writer


@dataclass(frozen=True)
class Aggregate:
    """A type whose leaves are numbers."""

    name: str
    parts: tuple[tuple[str, Number], ...]
    """The way to each leaf, as in `.f0`. A plain number has one, which is empty."""
    literal: str
    """With `$` for each leaf."""

    def of(self, values: list[Value]) -> str:
        text = self.literal
        for value in values:
            text = text.replace("$", value.text, 1)
        return text


def number_type(w: Writer) -> Number:
    lane = w.pick(w.lane_types)
    return lane.with_lanes(w.between(1, 3)) if lane.bits <= 32 and w.chance(0.2) else lane


def aggregate(w: Writer) -> Aggregate:
    kind = w.pick(["number", "number", "array", "struct", "struct", "extern struct", "packed struct"])
    if kind == "number":
        of = number_type(w)
        return Aggregate(str(of), (("", of),), "$")
    count = w.between(1, 3)
    if kind == "array":
        of = number_type(w)
        parts = tuple((f"[{index}]", of) for index in range(count))
        return Aggregate(f"[{count}]{of}", parts, f".{{ {', '.join('$' * count)} }}")
    fields = [number_type(w) if kind == "struct" else w.pick(w.lane_types) for _ in range(count)]
    if kind == "extern struct":
        fields = [of.container.with_bits(min(of.container.bits, 64)) for of in fields]
    name = w.name("T")
    w.declarations.append(f"const {name} = {kind} {{ {', '.join(f'f{i}: {of}' for i, of in enumerate(fields))} }};")
    parts = tuple((f".f{index}", of) for index, of in enumerate(fields))
    return Aggregate(name, parts, f".{{ {', '.join(f'{path} = $' for path, _ in parts)} }}")


def derive(w: Writer, of: Number, leaves: list[Value], unused: list[Value]) -> Value:
    """A part of a result. The integers take in all the arguments between them."""
    if not of.is_integer:
        same = [leaf for leaf in leaves if leaf.type == of]
        return w.pick(same) if same else w.leaf(of)
    total = w.leaf(of)
    while unused:
        leaf = unused.pop()
        if leaf.type.lanes:
            leaf = Value(f"{leaf}[{w.between(0, leaf.type.lanes - 1)}]", leaf.type.lane)
        if leaf.type.kind == "f":
            leaf = w.let(Number("u", 1), f"@intFromBool({leaf} > 1)")
        term = w.convert(leaf, of.lane)
        total = w.let(of, f"{total} {w.pick(['+%', '-%', '^'])} {of.splat(term.text)}")
    return total


def write_call_with_frame(w: Writer) -> None:
    """The callee chooses between arrays on its own stack, which volatile accesses keep there."""
    of, name, length = w.integer_type(), w.name("call"), w.pick([4, 32, 64])
    with w.function(f"noinline fn {name}(own: Row) {of}"):
        w.add("_ = .{own};")
        index = w.let(U32, f"{w.leaf(U32)} % {length}")
        arrays = [w.name("array") for _ in range(w.between(2, 3))]
        for array in arrays:
            w.add(f"var {array}_memory: [{length}]{of} = undefined;")
            w.add(f"const {array}: *volatile [{length}]{of} = &{array}_memory;\n{array}[{index}] = {w.leaf(of)};")
        condition = f"group() {w.pick(['==', '<'])} {w.between(0, 3)}" if w.chance(0.6) else w.value(BOOL, 1)
        first, second = w.random.sample(arrays, 2)
        w.add(f"const chosen = if ({condition}) {first} else {second};\nreturn chosen[{index}];")
    w.put(w.let(of, f"{name}(own)"))


def write_calls(w: Writer) -> None:
    parameters, result = [aggregate(w) for _ in range(w.between(1, 3))], aggregate(w)
    arguments = [[w.leaf(of) for _, of in parameter.parts] for parameter in parameters]
    leaves = [
        replace(value, text=f"p{index}{path}")
        for index, parameter in enumerate(parameters)
        for (path, _), value in zip(parameter.parts, arguments[index], strict=True)
    ]
    names = ["own", *(f"p{index}" for index in range(len(parameters)))]
    types = ["Row", *(parameter.name for parameter in parameters)]
    way = w.pick(["direct", "direct", "direct", "pointer", "pointer", "recursive"])
    if way == "recursive":
        names, types = [*names, "fuel"], [*types, "u2"]
    signature = f"({', '.join(map(': '.join, zip(names, types, strict=True)))}) {result.name}"

    functions = [w.name("call") for _ in range(2 if way == "pointer" else 1)]
    for function in functions:
        with w.function(f"noinline fn {function}{signature}", leaves):
            w.add(f"_ = .{{ {', '.join(names)} }};")
            unused = list(leaves)
            if way == "recursive":
                last = result.of([w.leaf(of) for _, of in result.parts])
                w.add(f"if (fuel == 0) return {last};\nconst inner = {function}({', '.join(names)} - 1);")
                unused += [Value(f"inner{path}", of) for path, of in result.parts]
                w.add("_ = &inner;")
            w.add(f"return {result.of([derive(w, of, leaves, unused) for _, of in result.parts])};")

    passed = ["own", *map(Aggregate.of, parameters, arguments)]
    if way == "recursive":
        passed.append(w.leaf(Number("u", 2)).text)
    callee = f"(if ({w.value(BOOL, 1)}) &{functions[0]} else &{functions[1]})" if way == "pointer" else functions[0]
    w.add(f"const result = {callee}({', '.join(passed)});")
    for path, of in result.parts:
        w.put(Value(f"result{path}", of))
    # This one must outlive the call.
    w.put(arguments[0][0])
