"""What Sema accepts and a back end cannot write is an error at its line."""

import re

from shell import Shell

HOST = ("-target", "x86_64-linux")
AS_C = ("-ofmt=c", *HOST)


def refuses_each(shell: Shell, flags: tuple[str, ...], cases: dict[str, str]) -> None:
    """`cases` has the message for each source, which is one line."""
    wrong = []
    for source, message in cases.items():
        shell.write("k.zig", source)
        stderr = shell.kzig("build-obj", "k.zig", *flags, status=1).stderr
        if not re.match(rf"k\.zig:1:\d+: error: {re.escape(message)}", stderr):
            wrong.append(f"{source}\n{stderr}")
    assert not wrong, "\n".join(wrong)


def in_function(statements: str) -> str:
    return f"export fn f(x: *u32) void {{ _ = &x; {statements} }}"


def in_kernel(statements: str) -> str:
    return f"export fn k(x: *u32) callconv(.kernel) void {{ _ = &x; {statements} }}"


ASSEMBLY = {
    in_function('asm volatile ("%[absent]");'): "the assembly has no operand named 'absent'",
    in_function('asm volatile ("%[open");'): "'%[' in the assembly has no closing ']'",
    in_function('asm volatile ("" :: [v] "r" ({}));'): "an assembly operand cannot have type 'void'",
    in_function('x.* = asm ("" : [r] "r" (-> u32));'): "output constraint 'r' must start with '=' or '+'",
}


def test_llvm_on_the_host(shell: Shell) -> None:
    cases = {
        in_function('x.* = asm ("" : [r] "+r" (-> u32));'): "the result of assembly cannot also be an input",
        in_function('asm volatile ("" :: [v] "{" (x));'): "invalid assembly constraints: ",
        "export fn f(a: *[40000]u255, b: *[120000]u85) void { a.* = @bitCast(b.*); }": (
            "cannot '@bitCast' more than 8388608 bits when the elements have padding"
        ),
        "export fn f(_: u32, ...) callconv(.{ .x86_64_win = .{} }) void { var l = @cVaStart(); @cVaEnd(&l); }": (
            "'@cVaStart' needs the C calling convention"
        ),
        "export fn f(_: extern struct { a: u64, b: u64 }) callconv(.{ .x86_64_vectorcall = .{} }) void {}": (
            "passing 'k.f__struct_0' with this calling convention is not supported"
        ),
        'export fn f() callconv(.naked) void { _ = asm ("" : [r] "=m" (-> u32)); }': (
            "this needs stack memory, which a naked function does not have"
        ),
    }
    refuses_each(shell, HOST, ASSEMBLY | cases)


def test_webassembly(shell: Shell) -> None:
    memory = {in_function("x.* = @wasmMemorySize(1);"): "there is no memory 1; a module has only memory 0"}
    refuses_each(shell, ("-target", "wasm32-wasi"), memory)


def test_c(shell: Shell) -> None:
    cases = {
        in_function(
            'asm volatile ("" :: [v] "r" ([_]u32{ x.*, 2, 3 }));'
        ): "no register holds a value of type '[3]u32'",
        "export fn f(x: *addrspace(.gs) u32) void { x.* = 1; }": "the C back end cannot reach the address space 'gs'",
        "export fn f() callconv(.{ .x86_64_vectorcall = .{} }) void {}": (
            "the C back end does not implement the calling convention 'x86_64_vectorcall'"
        ),
        "export fn f(_: @Vector(3, bool)) void {}": (
            "the C back end cannot pass '@Vector(3, bool)' by the C calling convention"
        ),
        "export fn f(...) void {}": "C11 needs a parameter before the '...' of a variadic function",
    }
    refuses_each(shell, AS_C, ASSEMBLY | cases)
    extended = {"export fn f(x: *f80) void { x.* *= x.*; }": "C has no type for 'f80' on aarch64"}
    refuses_each(shell, ("-ofmt=c", "-target", "aarch64-linux"), extended)


def test_gpus(shell: Shell) -> None:
    variadic = {"export fn f(_: u32, ...) void {}": "nvptx64 has no variadic functions"}
    refuses_each(shell, ("-target", "nvptx64-cuda"), variadic)


def test_spirv_assembly(shell: Shell) -> None:
    def constant(text: str, result: str = "u32") -> str:
        return in_kernel(f'_ = asm volatile ("{text}" : [r] "" (-> {result}));')

    cases = {
        in_kernel(
            'var y = x.*; asm volatile ("" : [y] "=r" (y));'
        ): "the only output of SPIR-V assembly can be its result",
        constant(""): "the result of SPIR-V assembly must be a specialisation constant with a 'SpecId'",
        constant("%s = OpSpecConstant %t 1"): "'%s' is not the result of the assembly",
        constant("%r = OpSpecConstant %t 1", "u128"): "a specialisation constant cannot have type 'u128'",
        constant("%r = OpSpecConstantTrue %t", "f32"): "'OpSpecConstantTrue' does not give a value of type 'f32'",
        constant("OpMemoryBarrier %scope 0"): "the assembly has no input named '%scope'",
        constant("OpMemoryBarrier 4294967296 0"): "operand '4294967296' must be an integer of 32 bits",
    }
    refuses_each(shell, ("-target", "spirv64-vulkan"), cases)
