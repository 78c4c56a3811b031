"""Large copies within and between the address spaces, and global variables.

A program of copies runs in one group, so each item has several regions of results. One is the global memory that
it works on. The others get what it leaves on its stack and in shared memory.
"""

from random_programs.integers import constant
from random_programs.numbers import BOOL, U8, Number, Value
from random_programs.writer import Writer

REGION_BYTES = 256
LONG_COPY = 128
"""From so many bytes on, LLVM's back end for NVIDIA makes a loop of a copy."""


class Copies:
    def __init__(self, w: Writer) -> None:
        self.w = w
        self.element = Number("u", w.pick([8, 16, 32, 32, 32, 64, 64]))
        self.length = w.pick([160, 192, REGION_BYTES]) // self.element.size
        self.region = f"[{self.length}]{self.element}"
        self.writable: list[str] = []
        """Pointers to regions. Two that are chosen at run time may be equal to others."""
        self.read_only = [f"view({self.region}, {w.row()})", f"tableOf({self.region})"]

    def write(self) -> None:
        w = self.w
        w.groups = 1
        spaces = w.pick([["global"], ["stack"], ["shared"], *[w.random.sample(["global", "stack", "shared"], 2)] * 3])
        if spaces == ["stack"] and w.chance(0.5):
            spaces.append("stack")
        regions = [self.open(space) for space in spaces]
        if len(regions) == 2 and w.chance(0.5):
            name, (first, second) = w.name("either"), regions
            w.add(f"const {name} = if ({w.value(BOOL, 1)}) generic({first}) else generic({second});")
            self.writable = [name, w.pick(regions)]
            self.store(name)
        steps = [self.assign, self.assign, self.move, self.move, self.swap, self.fill, self.through_call]
        for _ in range(w.between(1, 2)):
            w.pick(steps)()
        for index, (space, region) in enumerate(zip(spaces, regions, strict=True)):
            if space != "global":
                w.add(f"at({self.region}, out, {(index + 1) * REGION_BYTES}).* = {region}.*;")

    def open(self, space: str) -> str:
        """A pointer to a region that is all written."""
        w = self.w
        name = w.name(space)
        if space == "stack":
            w.add(f"var {name}_array: {self.region} = undefined;")
        pointers = {"global": f"at({self.region}, out, 0)", "shared": f"sharedOf({self.region})"}
        w.add(f"const {name} = {pointers.get(space, f'&{name}_array')};")
        if space != "global":
            w.add(f"{name}.* = {w.pick(self.read_only + self.writable)}.*;")
        self.writable.append(name)
        self.store(name)
        return name

    def count(self) -> int:
        """Of the elements in one copy."""
        long = LONG_COPY // self.element.size
        return self.w.pick([long, long, self.w.between(long, self.length - 1), self.w.between(1, long - 1)])

    def start(self, count: int) -> str:
        room = self.length - count
        if self.w.chance(0.5):
            return str(self.w.between(0, room))
        return f"{self.w.leaf(U8)} & {(1 << ((room + 1).bit_length() - 1)) - 1}"

    def part(self, regions: list[str], count: int) -> str:
        """A pointer to an array."""
        return f"{self.w.pick(regions)}[{self.start(count)} ..][0..{count}]"

    def source(self, count: int) -> str:
        return self.part(self.writable if self.w.chance(0.7) else self.read_only, count)

    def store(self, region: str) -> None:
        """Its index keeps the optimiser from taking the region apart."""
        self.w.add(f"{region}[{self.start(1)}] = {self.w.leaf(self.element)};")

    def whole(self, count: int) -> str:
        """A type with the layout of so many elements."""
        if count < 2 or self.w.chance(0.5):
            return f"[{count}]{self.element}"
        name, first = self.w.name("T"), self.w.between(1, count - 1)
        fields = f"head: [{first}]{self.element}, tail: [{count - first}]{self.element}"
        self.w.declarations.append(f"const {name} = extern struct {{ {fields} }};")
        return name

    def assign(self) -> None:
        count = self.count()
        whole, name = self.whole(count), self.w.name("copy")
        self.w.add(f"const {name} = view({whole}, {self.source(count)}).*;")
        if self.w.chance(0.2):
            self.store(self.w.pick(self.writable))
        self.w.add(f"view({whole}, {self.part(self.writable, count)}).* = {name};")

    def move(self) -> None:
        """Only what cannot be written is sure not to overlap."""
        w, count = self.w, self.count()
        can_overlap = w.chance(0.7)
        source = self.part(self.writable if can_overlap else self.read_only, count)
        target = self.part(self.writable, count)
        length = f"[0..@min({w.leaf(U8)}, {count})]" if w.chance(0.5) else ""
        w.add(f"@{'memmove' if can_overlap else 'memcpy'}({target}{length}, {source}{length});")

    def swap(self) -> None:
        """Wide vectors are loaded, and stored in each other's place or a little further on."""
        w = self.w
        count = min(w.pick([LONG_COPY // self.element.size, self.count()]), 32)
        vector = self.element.with_lanes(count)
        places = [self.part(self.writable, count) for _ in range(2)]
        values = [w.let(vector, f"{place}.*") for place in places[: w.between(1, 2)]]
        for value, place in zip(values, reversed(places), strict=False):
            w.add(f"{place}.* = {value};")

    def fill(self) -> None:
        w, count = self.w, self.count()
        length = f"[0..@min({w.leaf(U8)}, {count})]" if w.chance(0.5) else ""
        value = w.leaf(self.element) if w.chance(0.5) else constant(w, self.element)
        w.add(f"@memset({self.part(self.writable, count)}{length}, {value});")

    def through_call(self) -> None:
        """The callee takes its source by value or by a generic pointer, and returns it changed or stores it."""
        w, count = self.w, self.count()
        whole, name, by_value = self.whole(count), w.name("call"), w.chance(0.5)
        source, target = f"view({whole}, {self.source(count)})", f"view({whole}, {self.part(self.writable, count)})"
        if by_value:
            with w.function(f"noinline fn {name}(given: {whole}, index: u8) {whole}"):
                w.add(f"var changed = given;\nview([{count}]{self.element}, &changed)[index % {count}] +%= 1;")
                w.add("return changed;")
            w.add(f"const {name}_given = {source}.*;\nconst {name}_result = {name}({name}_given, {w.leaf(U8)});")
            w.add(f"{target}.* = {name}_result;")
        else:
            with w.function(f"noinline fn {name}(to: *{whole}, from: *const {whole}) void"):
                w.add("const copy = from.*;\nto.* = copy;")
            w.add(f"{name}(generic({target}), generic({source}));")


def write_variable(w: Writer) -> None:
    """One item changes some fields of a global variable, and reads them all."""
    fields = w.random.sample(w.lane_types, w.between(2, len(w.lane_types)))
    fields = [of.with_lanes(w.between(1, 3)) if of.bits <= 32 and w.chance(0.4) else of for of in fields]
    declared = ", ".join(
        f"f{index}: {of} = {constant(w, of) if of.is_integer else of.splat(w.between(-8, 8) / 2)}"
        for index, of in enumerate(fields)
    )
    w.declarations.append(f"var state: struct {{ {declared} }} = .{{}};")
    with w.block("if (item() == 0 and group() == 0)"):
        with w.block(f"if ({w.value(BOOL, 1)})"):
            for index, of in enumerate(fields):
                w.add(f"state.f{index} {'+%=' if of.is_integer else '+='} {w.leaf(of)};")
        for index, of in enumerate(fields):
            w.put(Value(f"state.f{index}", of))
