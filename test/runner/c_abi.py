#!/usr/bin/env python3
"""Tests the C calling convention of each CPU against clang's.

For every type below it writes the same functions in Zig and in C. Each language calls the other's, with enough
arguments before the value to put it in the first registers, across the last ones, and on the stack.
"""

import itertools
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cpus import CPUS, Cpu
from harness import Failure, execute, is_selected, parser, run_all

C_SCALARS = {
    "bool": "_Bool",
    **{f"i{bits}": f"__INT{bits}_TYPE__" for bits in (8, 16, 32, 64)},
    **{f"u{bits}": f"__UINT{bits}_TYPE__" for bits in (8, 16, 32, 64)},
    "i128": "__int128",
    "f32": "float",
    "f64": "double",
    "c_longdouble": "long double",
}


@dataclass(frozen=True)
class Array:
    length: int
    element: "CType"


@dataclass(frozen=True)
class Union:
    """Only the first member is written and read."""

    members: tuple["CType", ...]


# A tuple is a struct.
CType = str | Array | Union | tuple["CType", ...]

TYPES: tuple[CType, ...] = (
    *C_SCALARS,
    *((scalar,) for scalar in ("u8", "i16", "u32", "i64", "i128", "f32", "f64", "c_longdouble")),
    *itertools.product(("i8", "u32", "i64", "f32", "f64"), repeat=2),
    *((scalar,) * count for scalar in ("u8", "i32", "i64", "f32", "f64") for count in (3, 4, 5)),
    ("f32", "f32", "f64"),
    ("f32", "bool", "f32"),
    ("u16", "u8", "f32", "u8"),
    ("c_longdouble", "c_longdouble"),
    (("f32",), ("f32", "f32")),
    (("u8", "u8"), "f64"),
    (Array(7, "u8"),),
    (Array(2, "f32"),),
    (Array(2, "f64"), "f64"),
    (Array(2, ("f32", "i32")),),
    (Array(20, "u32"),),
    (Array(70, "u8"),),
    Union(("f32", "u32")),
    Union(("f64", "f64")),
    Union((("f32", "f32"), "f32")),
    (Union(("f32", "f32")), "f32"),
)

# How many integers and doubles come before the value.
LEADS = ((0, 0), (1, 1), (3, 0), (5, 7), (7, 7), (9, 9))


def scalars_of(type_: CType, path: str) -> Iterator[tuple[str, str]]:
    """Each scalar in the value at `path`, with its own path, which is the same in both languages."""
    if isinstance(type_, str):
        yield type_, path
    elif isinstance(type_, Array):
        for index in range(type_.length):
            yield from scalars_of(type_.element, f"{path}[{index}]")
    else:
        for index, member in enumerate(type_.members[:1] if isinstance(type_, Union) else type_):
            yield from scalars_of(member, f"{path}.m{index}")


def sample(scalar: str, index: int) -> str:
    """A value whose top bit is set where that can show a wrong extension."""
    if scalar == "bool":
        return "true"
    if scalar.startswith("u"):
        return hex(2 ** int(scalar[1:]) - 3 - index)
    return str(-5 - index) if scalar.startswith("i") else f"{index}.25"


def zig_type(type_: CType) -> str:
    if isinstance(type_, str):
        return type_
    if isinstance(type_, Array):
        return f"[{type_.length}]{zig_type(type_.element)}"
    keyword, members = ("union", type_.members) if isinstance(type_, Union) else ("struct", type_)
    return f"extern {keyword} {{ {', '.join(f'm{i}: {zig_type(member)}' for i, member in enumerate(members))} }}"


def c_declaration(type_: CType, name: str) -> str:
    if isinstance(type_, str):
        return f"{C_SCALARS[type_]} {name}"
    if isinstance(type_, Array):
        return c_declaration(type_.element, f"{name}[{type_.length}]")
    keyword, members = ("union", type_.members) if isinstance(type_, Union) else ("struct", type_)
    fields = "".join(c_declaration(member, f"m{i}") + "; " for i, member in enumerate(members))
    return f"{keyword} {{ {fields}}} {name}"


@dataclass(frozen=True)
class Subject:
    """The functions for one type. Each `echo` gives back its value if all its arguments arrived."""

    number: int
    type_: CType
    has_variadic_in_zig: bool

    @property
    def assignments(self) -> list[tuple[str, str]]:
        return [(path, sample(scalar, i)) for i, (scalar, path) in enumerate(scalars_of(self.type_, "v"))]

    @property
    def statements(self) -> str:
        return " ".join(f"{path} = {value};" for path, value in self.assignments)

    @property
    def is_variadic(self) -> bool:
        """C promotes the narrow scalars before `...` sees them."""
        return self.type_ not in ("bool", "i8", "u8", "i16", "u16", "f32")

    def c(self) -> str:
        n = self.number
        text = f"""typedef {c_declaration(self.type_, f"T{n}")};
static T{n} make{n}(void) {{ T{n} v; {self.statements} return v; }}
static int holds{n}(T{n} v) {{ return {" && ".join(f"{path} == {value}" for path, value in self.assignments)}; }}
"""
        for k, (ints, doubles) in enumerate(LEADS):
            names = [f"a{i}" for i in range(ints + doubles)]
            lead = "".join(f"{'long' if i < ints else 'double'} {name}, " for i, name in enumerate(names))
            arrived = "".join(f"{name} == {i} && " for i, name in enumerate(names))
            given = "".join(f"{i}, " for i in range(len(names)))
            text += f"""T{n} c_echo{n}_{k}({lead}T{n} v, int x, float y) {{
  faults += !({arrived}holds{n}(v) && x == -7 && y == 0.5); return v; }}
T{n} zig_echo{n}_{k}({lead}T{n} v, int x, float y);
void c_calls{n}_{k}(void) {{ int ok = holds{n}(zig_echo{n}_{k}({given}make{n}(), -7, 0.5)); faults += !ok; }}
"""
        if self.is_variadic:
            text += f"""void c_takes{n}(int count, ...) {{ va_list list; va_start(list, count);
  while (count--) faults += !holds{n}(va_arg(list, T{n})) + (va_arg(list, int) != -7);
  va_end(list); }}
"""
        if self.is_variadic and self.has_variadic_in_zig:
            text += f"""void zig_takes{n}(int count, ...);
void c_gives{n}(void) {{ zig_takes{n}(9{f", make{n}(), -7" * 9}); }}
"""
        return text

    def zig(self) -> str:
        n = self.number
        text = f"""const T{n} = {zig_type(self.type_)};
fn make{n}() T{n} {{ var v: T{n} = undefined; {self.statements} return v; }}
fn holds{n}(v: T{n}) bool {{ return {" and ".join(f"{path} == {value}" for path, value in self.assignments)}; }}
"""
        steps = []
        for k, (ints, doubles) in enumerate(LEADS):
            names = [f"a{i}" for i in range(ints + doubles)]
            lead = "".join(f"{name}: {'c_long' if i < ints else 'f64'}, " for i, name in enumerate(names))
            arrived = "".join(f"{name} == {i} and " for i, name in enumerate(names))
            given = "".join(f"{i}, " for i in range(len(names)))
            text += f"""extern fn c_echo{n}_{k}({lead}v: T{n}, x: c_int, y: f32) T{n};
export fn zig_echo{n}_{k}({lead}v: T{n}, x: c_int, y: f32) T{n} {{
    note({arrived}holds{n}(v) and x == -7 and y == 0.5); return v; }}
extern fn c_calls{n}_{k}() void;
"""
            steps += [f"note(holds{n}(c_echo{n}_{k}({given}make{n}(), -7, 0.5)))", f"c_calls{n}_{k}()"]
        if self.is_variadic:
            text += f"extern fn c_takes{n}(count: c_int, ...) void;\n"
            steps.append(f"c_takes{n}(9{f', make{n}(), @as(c_int, -7)' * 9})")
        if self.is_variadic and self.has_variadic_in_zig:
            text += f"""export fn zig_takes{n}(count: c_int, ...) void {{
    var list = @cVaStart(); defer @cVaEnd(&list);
    for (0..@intCast(count)) |_| {{ note(holds{n}(@cVaArg(&list, T{n}))); note(@cVaArg(&list, c_int) == -7); }} }}
extern fn c_gives{n}() void;
"""
            steps.append(f"c_gives{n}()")
        checks = "".join(f'    {step}; try settle("{step.partition(", ")[0]}");\n' for step in steps)
        return text + f'test "{zig_type(self.type_)}" {{\n{checks}}}\n'


C_PRELUDE = "#include <stdarg.h>\n#include <stdbool.h>\nint faults;\n"
ZIG_PRELUDE = """extern var faults: c_int;
fn note(ok: bool) void { faults += @intFromBool(!ok); }
fn settle(step: []const u8) !void {
    if (faults == 0) return;
    faults = 0;
    @import("std").debug.print("{s}: ", .{step});
    return error.WrongValue;
}
"""


def check(kzig: Path, cpu: Cpu) -> int:
    def exists(type_: CType) -> bool:
        return cpu.name != "arm" or all(scalar != "i128" for scalar, _ in scalars_of(type_, ""))

    def c_can_give(type_: CType) -> bool:
        # On sparc64 clang puts such a field in a float register, where its own `va_arg` does not look.
        if cpu.name == "sparc64":
            return all(scalar != "f32" for scalar, _ in scalars_of(type_, ""))
        # Zig's library refuses `std.lang.VaList` on aarch64.
        return cpu.name != "aarch64"

    subjects = [Subject(n, type_, c_can_give(type_)) for n, type_ in enumerate(filter(exists, TYPES))]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "other.c").write_text(C_PRELUDE + "".join(subject.c() for subject in subjects))
        (folder / "abi.zig").write_text(ZIG_PRELUDE + "".join(subject.zig() for subject in subjects))
        clang = ["clang-22", *cpu.clang_flags, "-O1", "-ffreestanding", "-fno-pic", "-c", "other.c"]
        execute(clang, folder).expect_status(0)
        outcome = execute([kzig, "test", "abi.zig", "other.o", "-fstrip", *cpu.test_flags()], folder)
    if outcome.status != 0:
        raise Failure("\n".join(line for line in outcome.stderr.splitlines() if not line.endswith("OK")))
    return len(subjects)


def main() -> int:
    args = parser(__doc__).parse_args()
    tests = {cpu.target: partial(check, args.kzig, cpu) for cpu in CPUS if is_selected(cpu.target, args.names)}
    return run_all(tests, args.jobs)


if __name__ == "__main__":
    sys.exit(main())
