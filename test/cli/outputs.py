"""Which files a compilation writes, and that a failure writes none."""

import re

from shell import Shell

NVIDIA = ("-target", "nvptx64-cuda", "-mcpu", "sm_90", "-O", "fast")
AMD = ("-target", "amdgcn-amdhsa", "-mcpu", "gfx1100", "-O", "fast")
KERNEL = "export fn fill(out: [*]u32) callconv(.kernel) void {\n    out[@workItemId(0)] = VALUE;\n}\n"
FILL = KERNEL.replace("VALUE", "7")


def test_default_names(shell: Shell) -> None:
    shell.write("src/k.zig", FILL)
    shell.kzig("build-obj", "src/k.zig", *NVIDIA, "-femit-asm", "-femit-llvm-ir", "-femit-llvm-bc")
    shell.kzig("build-obj", "src/k.zig", *AMD)
    shell.kzig("build-lib", "-dynamic", "src/k.zig", *AMD, "--name", "amd")
    assert shell.files() == ["k.bc", "k.ll", "k.o", "k.ptx", "k.s", "libamd.so", "src"]
    assert b".entry fill" in shell.read("k.ptx")
    assert shell.read("k.s") == shell.read("k.ptx")
    assert b"ptx_kernel" in shell.read("k.ll")
    assert shell.read("k.bc").startswith(b"BC")
    assert b"fill.kd" in shell.read("libamd.so")


def test_no_binary_means_no_file(shell: Shell) -> None:
    shell.write("k.zig", FILL)
    shell.kzig("build-obj", "k.zig", *NVIDIA, "-fno-emit-bin")
    assert shell.files() == ["k.zig"]


def test_output_to_a_pipe(shell: Shell) -> None:
    shell.write("k.zig", FILL)
    assert ".entry fill" in shell.kzig("build-obj", "k.zig", *NVIDIA, "-femit-bin=/dev/stdout").stdout


def test_the_same_source_gives_the_same_bytes(shell: Shell) -> None:
    shell.write("k.zig", FILL)
    shell.kzig("build-lib", "-dynamic", "k.zig", *AMD, "-fstrip", "-femit-bin=first")
    shell.write("k.zig", "\ufeff" + FILL.replace("\n", "\r\n").replace("    ", "\t"))
    shell.kzig("build-lib", "-dynamic", "k.zig", *AMD, "-fstrip", "-femit-bin=second")
    assert shell.read("first") == shell.read("second")


def test_an_error_keeps_the_old_output(shell: Shell) -> None:
    shell.write("k.zig", KERNEL.replace("VALUE", "-1"))
    shell.write("k.ptx", "old")
    shell.refuses("build-obj", "k.zig", *NVIDIA, "-femit-llvm-ir", saying="cannot represent")
    assert shell.read("k.ptx") == b"old"


def test_one_bad_path_stops_every_output(shell: Shell) -> None:
    shell.write("k.zig", FILL)
    for flag, message in {
        "-femit-llvm-ir=.": "unable to write '.': Is a directory",
        "-femit-asm=no/k.s": "unable to write 'no/k.s': there is no folder 'no'",
        "-femit-asm=./k.ptx": "'./k.ptx' is named for two outputs",
        "-femit-asm=two\nlines": "a depfile cannot name a path that holds a newline",
    }.items():
        shell.says(message, "build-obj", "k.zig", *NVIDIA, "-femit-depfile", flag)


def test_a_source_is_never_overwritten(shell: Shell) -> None:
    shell.write("k.zig", FILL)
    shell.says("the output './k.zig' would overwrite an input", "build-obj", "k.zig", *NVIDIA, "-femit-bin=./k.zig")
    assert shell.read("k.zig").decode() == FILL


def test_modules_and_the_depfile(shell: Shell) -> None:
    shell.write("k.zig", KERNEL.replace("VALUE", '@import("numbers").answer'))
    shell.write("my lib/n.zig", "pub const answer = 4242;\n")
    shell.kzig("build-obj", *NVIDIA, "--dep", "numbers=n", "-Mk=k.zig", "-Mn=my lib/n.zig", "-femit-depfile")
    assert b"4242" in shell.read("k.ptx")
    assert shell.read("k.d").startswith(b"k.ptx:")
    assert b"my\\ lib/n.zig" in shell.read("k.d")


def test_reference_trace_lengths(shell: Shell) -> None:
    calls = "".join(f"fn f{n}() void {{ f{n + 1}(); }}\n" for n in range(5))
    shell.write("a.zig", calls + 'fn f5() void { @compileError("no"); }\nexport fn start() void { f0(); }\n')

    def steps(*flags: str) -> int:
        return len(re.findall(r"(?m)^    f\d: ", shell.kzig("build-obj", "a.zig", *flags, status=1).stderr))

    assert [steps(), steps("-freference-trace=3"), steps("-freference-trace")] == [2, 3, 5]
    assert steps("-fno-reference-trace") == 0


def test_verbose_air_goes_to_standard_error(shell: Shell) -> None:
    shell.write("k.zig", FILL)
    assert "work_item_id(0)" in shell.kzig("build-obj", "k.zig", *NVIDIA, "--verbose-air").stderr
