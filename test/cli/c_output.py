"""`-ofmt=c`, and kzig1, which lies beside kzig."""

import re

from harness import ROOT
from shell import Shell

STRICT = ("-std=c11", "-Wall", "-Wextra", "-Werror", f"-I{ROOT / 'lib'}")


def kzig1(shell: Shell) -> Shell:
    return Shell(shell.program.with_name("kzig1"), shell.folder)


def test_c_can_call_the_output_and_names_stay_text(shell: Shell) -> None:
    shell.write(
        "a.zig",
        r"""
const Pair = extern struct { @"*/ int": f32, double: f64 };
export fn @"sum of; both"(pair: Pair) f64 {
    return pair.@"*/ int" + pair.double;
}
export fn total(pair: Pair) f64 {
    return @"sum of; both"(pair);
}
export fn text() [*:0]const u8 {
    return "\"??/\\\n\x017";
}
""",
    )
    shell.write(
        "main.c",
        r"""
#include <stdio.h>
struct pair { float a; double b; };
double total(struct pair);
const char *text(void);
int main(void) { printf("%g %s", total((struct pair){1.5f, 2}), text()); }
""",
    )
    shell.kzig("build-obj", "a.zig", "-ofmt=c", "-O", "fast")
    for compiler in ("gcc", "clang-22"):
        shell.run(compiler, *STRICT, "a.c", "main.c", "-o", "main")
        assert shell.run("./main").stdout == '3.5 "??/\\\n\x017'


def test_dead_temporaries_are_reused(shell: Shell) -> None:
    shell.write(
        "a.zig",
        "extern fn step(u32) u32;\nexport fn f(n: u32) u32 {\n    return " + "step(" * 20 + "n" + ")" * 20 + ";\n}\n",
    )
    shell.kzig("build-obj", "a.zig", "-ofmt=c", "-O", "fast")
    assert set(re.findall(rb"\bt\d+\b", shell.read("a.c"))) == {b"t0", b"t1"}


def test_what_c_cannot_say_is_refused(shell: Shell) -> None:
    shell.write("a.zig", "export fn f(p: *addrspace(.gs) u32) u32 {\n    return p.*;\n}\n")
    shell.refuses("build-obj", "a.zig", "-ofmt=c", "-O", "fast", saying="cannot reach the address space 'gs'")
    shell.write("a.zig", 'export fn @"a\\"b"() void {}')
    shell.refuses("build-obj", "a.zig", "-ofmt=c", "-O", "fast", saying="b. cannot be the name of a symbol in C")
    shell.write("a.zig", 'export var count: u32 linksection("my data") = 1;')
    shell.refuses(
        "build-obj", "a.zig", "-ofmt=c", "-O", "fast", saying='"my data" cannot be the name of a section in C'
    )
    for flag, message in {
        "-target=nvptx64-cuda": "the C back end writes for 64-bit little-endian Linux, which nvptx64-cuda-none is not",
        "-femit-asm": "the C back end can emit only a binary and a depfile",
    }.items():
        shell.says(message, "build-obj", "a.zig", "-ofmt=c", flag)


def test_a_c_compiler_that_is_missing_or_fails(shell: Shell) -> None:
    shell.write("a.zig", "export fn f() void {}\n")
    for compiler, target, message in (
        ("./none", "native", "unable to run './none': No such file or directory"),
        ("false", "native", "'false' failed with exit code 1"),
        ("", "aarch64-linux", "set CC to a C compiler for aarch64-linux-..."),
    ):
        kzig1(shell).says(
            message, "build-obj", "a.zig", "-O", "fast", "-target", target, under=["env", f"CC={compiler}"]
        )


def test_kzig1_runs_a_program(shell: Shell) -> None:
    shell.write(
        "a.zig",
        "pub fn main() void {\n"
        '    @import("std").debug.print("{t} {}", .{ @import("builtin").zig_backend, 6 * 7 });\n}\n',
    )
    assert kzig1(shell).kzig("run", "a.zig").stderr == "stage2_c 42"


def test_kzig1_links_nothing_of_llvm(shell: Shell) -> None:
    foreign = re.compile(r"\b(llvm|lld)::| LLVM[A-Z]|lib(LLVM|lld)")

    def linked(program: Shell) -> str:
        return shell.run("readelf", "--wide", "--demangle", "--syms", "--dynamic", program.program).stdout

    assert "kzig::sema::" in linked(kzig1(shell))
    assert not foreign.search(linked(kzig1(shell)))
    assert foreign.search(linked(shell))
