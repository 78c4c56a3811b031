//! `bool` and the short-circuit operators.

const support = @import("support.zig");
const Trace = support.Trace;
const both = support.both;
const expect = support.expect;
const rt = support.rt;

test "not inverts, also twice" {
    try both(struct {
        pub fn run() !void {
            try expect(!rt(bool, false));
            try expect(!!rt(bool, true));
        }
    });
}

test "and skips its right side after false" {
    try both(struct {
        pub fn run() !void {
            var trace: Trace = .{};
            try expect(!(trace.pass('a', bool, false) and trace.pass('b', bool, true)));
            try trace.expectOrder("a");
        }
    });
}

test "or skips its right side after true" {
    try both(struct {
        pub fn run() !void {
            var trace: Trace = .{};
            try expect(trace.pass('a', bool, false) or trace.pass('b', bool, true) or trace.pass('c', bool, true));
            try trace.expectOrder("ab");
        }
    });
}

test "and binds tighter than or" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(bool, true) or rt(bool, true) and rt(bool, false));
        }
    });
}

test "bitwise operators on bools evaluate both sides" {
    try both(struct {
        pub fn run() !void {
            var trace: Trace = .{};
            try expect(!(trace.pass('a', bool, false) & trace.pass('b', bool, true)));
            try expect(trace.pass('c', bool, true) | trace.pass('d', bool, true));
            try expect(rt(bool, true) ^ rt(bool, false));
            try trace.expectOrder("abcd");
        }
    });
}

test "a known left side leaves the right side unanalysed" {
    try expect(true or @compileError("skipped"));
    try expect(!(false and @compileError("skipped")));
}

test "a deciding right side makes the result known but the left side still runs" {
    var trace: Trace = .{};
    if (trace.pass('a', bool, true) and false) @compileError("never true");
    if (!(trace.pass('b', bool, false) or true)) @compileError("never false");
    try trace.expectOrder("ab");
}

test "the right side may leave the block" {
    try both(struct {
        pub fn run() !void {
            const reached = check: {
                _ = rt(bool, true) and break :check true;
                break :check false;
            };
            try expect(reached);
        }
    });
}

test "a bool is stored as a byte holding zero or one" {
    try both(struct {
        pub fn run() !void {
            var flag = rt(u8, 6) > 2;
            const byte: *u8 = @ptrCast(&flag);
            try expect(byte.* == 1);
            byte.* = 0;
            try expect(!flag);
        }
    });
}
