//! Inline assembly, global assembly and naked functions, on x86_64.

const builtin = @import("builtin");
const support = @import("support.zig");
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

const supported = builtin.target.cpu.arch == .x86_64 and builtin.target.os.tag == .linux and
    (builtin.zig_backend == .stage2_llvm or builtin.zig_backend == .stage2_c);

comptime {
    if (supported) asm (
        \\.globl behavior_eleven
        \\behavior_eleven:
        \\  movl $11, %eax
        \\  ret
    );
}

test "an output with an arrow is the value of the expression" {
    if (!supported) return error.SkipZigTest;
    try expect(asm ("movl $77, %[out]"
        : [out] "=r" (-> u32),
    ) == 77);
}

test "inputs are named in the template" {
    if (!supported) return error.SkipZigTest;
    try expect(asm ("leaq (%[base],%[index],4), %[out]"
        : [out] "=r" (-> u64),
        : [base] "r" (rt(u64, 100)),
          [index] "r" (rt(u64, 3)),
    ) == 112);
}

test "fixed registers carry several outputs into variables" {
    if (!supported) return error.SkipZigTest;
    var low: u64 = undefined;
    var high: u64 = undefined;
    asm ("mulq %[by]"
        : [low] "={rax}" (low),
          [high] "={rdx}" (high),
        : [n] "{rax}" (rt(u64, (1 << 63) + 1)),
          [by] "r" (rt(u64, 6)),
        : .{ .cc = true });
    try expect(low == 6 and high == 3);
}

test "a read-write operand starts with the value of its variable" {
    if (!supported) return error.SkipZigTest;
    var n = rt(u32, 20);
    asm ("addl %[step], %[n]"
        : [n] "+r" (n),
        : [step] "i" (@as(u32, 3)),
        : .{ .cc = true });
    try expect(n == 23);
}

test "a memory output writes its variable" {
    if (!supported) return error.SkipZigTest;
    var n: u32 = 0;
    asm ("movl $9, %[n]"
        : [n] "=m" (n),
    );
    try expect(n == 9);
}

test "a memory clobber makes stores through a pointer visible" {
    if (!supported) return error.SkipZigTest;
    var row = [_]u8{ 0, 0 };
    asm volatile ("movb $5, 1(%[row])"
        :
        : [row] "r" (&row),
        : .{ .memory = true });
    try expectItems(row, .{ 0, 5 });
}

test "a doubled percent names a register, which is then clobbered" {
    if (!supported) return error.SkipZigTest;
    try expect(asm ("movl %[n], %%ecx; leal 1(%%rcx), %[out]"
        : [out] "=r" (-> u32),
        : [n] "r" (rt(u32, 6)),
        : .{ .rcx = true }) == 7);
}

test "a modifier picks part of a register" {
    if (!supported) return error.SkipZigTest;
    try expect(asm ("movzbl %[n:b], %[out]"
        : [out] "=r" (-> u32),
        : [n] "r" (rt(u32, 0x1234)),
    ) == 0x34);
}

test "floats travel in vector registers" {
    if (!supported) return error.SkipZigTest;
    try expect(asm ("sqrtsd %[f], %[out]"
        : [out] "=x" (-> f64),
        : [f] "x" (rt(f64, 6.25)),
    ) == 2.5);
}

test "the template may be computed at comptime" {
    if (!supported) return error.SkipZigTest;
    inline for (.{ "1", "2" }, 1..) |digit, n| try expect(asm ("movl $" ++ digit ++ ", %[out]"
        : [out] "=r" (-> u32),
    ) == n);
}

test "global assembly defines a symbol" {
    if (!supported) return error.SkipZigTest;
    const space = struct {
        extern fn behavior_eleven() u32;
    };
    try expect(space.behavior_eleven() == 11);
}

test "a naked function has no prologue or epilogue" {
    if (!supported) return error.SkipZigTest;
    const space = struct {
        fn successor() callconv(.naked) noreturn {
            asm volatile ("leal 1(%%rdi), %%eax; ret");
        }
    };
    const call: *const fn (u32) callconv(.c) u32 = @ptrCast(&space.successor);
    try expect(rt(@TypeOf(call), call)(41) == 42);
}
