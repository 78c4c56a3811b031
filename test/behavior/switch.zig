//! `switch` on integers, enums and other plain values.

const support = @import("support.zig");
const Trace = support.Trace;
const both = support.both;
const expect = support.expect;
const rt = support.rt;

fn classify(char: u8) u8 {
    return switch (char) {
        '0'...'9' => 'd',
        'a'...'z', 'A'...'Z', '_' => 'w',
        ' ', '\n' => 's',
        else => '?',
    };
}

test "a range includes both ends" {
    try both(struct {
        pub fn run() !void {
            for ("/09:", "?dd?") |char, class| try expect(classify(rt(u8, char)) == class);
        }
    });
}

test "a prong mixes ranges and single items" {
    try both(struct {
        pub fn run() !void {
            for ("q_Q\n", "wwws") |char, class| try expect(classify(rt(u8, char)) == class);
        }
    });
}

test "ranges that cover the type need no else" {
    try both(struct {
        pub fn run() !void {
            const sign: i2 = switch (rt(i8, -128)) {
                -128...-1 => -1,
                0 => 0,
                1...127 => 1,
            };
            try expect(sign == -1);
        }
    });
}

test "a range may span zero" {
    try both(struct {
        pub fn run() !void {
            for ([_]i32{ -3, -2, 2, 3 }, [_]bool{ false, true, true, false }) |n, inside| {
                try expect(inside == switch (rt(i32, n)) {
                    -2...2 => true,
                    else => false,
                });
            }
        }
    });
}

test "a huge range is not expanded" {
    try both(struct {
        pub fn run() !void {
            try expect(switch (rt(u64, 1 << 62)) {
                0 => false,
                1...1 << 63 => true,
                else => false,
            });
        }
    });
}

test "items may be wider than a register" {
    try both(struct {
        pub fn run() !void {
            const n: u8 = switch (rt(i130, (1 << 100) + 1)) {
                1 => 1,
                (1 << 100) + 1 => 2,
                -1 << 120...-1 => 3,
                else => 4,
            };
            try expect(n == 2);
        }
    });
}

test "else may come first" {
    try both(struct {
        pub fn run() !void {
            try expect(switch (rt(u8, 2)) {
                else => false,
                2 => true,
            });
        }
    });
}

test "a switch may have only else" {
    try both(struct {
        pub fn run() !void {
            var trace: Trace = .{};
            switch (trace.pass('a', u8, 1)) {
                else => trace.add('b'),
            }
            try trace.expectOrder("ab");
        }
    });
}

test "a prong captures the matched value" {
    try both(struct {
        pub fn run() !void {
            const n = switch (rt(u8, 14)) {
                10...19, 30 => |teen| teen - 10,
                else => |other| other,
            };
            try expect(n == 4);
        }
    });
}

test "a pointer capture changes an integer operand" {
    try both(struct {
        pub fn run() !void {
            var n = rt(u8, 3);
            switch (n) {
                1...5 => |*small| small.* *= 10,
                else => {},
            }
            try expect(n == 30);
        }
    });
}

test "items may be any comptime expression" {
    try both(struct {
        pub fn run() !void {
            const base = 40;
            try expect(switch (rt(u8, 'd')) {
                base + 1 => false,
                classify('5') => true,
                else => false,
            });
        }
    });
}

test "items have the operand type as result type" {
    try both(struct {
        pub fn run() !void {
            const Slot = enum(u8) {
                first,
                _,
                const last: @This() = @fromBackingInt(255);
            };
            const n: u8 = switch (rt(Slot, .last)) {
                .first => 0,
                @fromBackingInt(7) => 1,
                .last => 2,
                _ => 3,
            };
            try expect(n == 2);
        }
    });
}

test "a bool is switched exhaustively" {
    try both(struct {
        pub fn run() !void {
            try expect(switch (rt(bool, false)) {
                true => false,
                false => true,
            });
        }
    });
}

test "the underscore prong takes unnamed tags" {
    try both(struct {
        pub fn run() !void {
            const Port = enum(u16) { web = 80, _ };
            try expect(switch (rt(Port, @fromBackingInt(81))) {
                .web => false,
                _ => true,
            });
        }
    });
}

test "else and underscore split named from unnamed tags" {
    try both(struct {
        pub fn run() !void {
            const Port = enum(u16) { web = 80, mail = 25, _ };
            for ([_]u16{ 80, 25, 1 }, "weu") |n, want| {
                const got: u8 = switch (rt(Port, @fromBackingInt(n))) {
                    .web => 'w',
                    else => 'e',
                    _ => 'u',
                };
                try expect(got == want);
            }
        }
    });
}

test "types can be switched on" {
    try expect(switch (@TypeOf(rt(u16, 0))) {
        u8, i8 => false,
        u16 => true,
        else => @compileError("not chosen"),
    });
}

test "enum literals and comptime_int can be switched on" {
    try expect(switch (.south) {
        .north => false,
        .south => true,
        else => false,
    });
    try expect(switch (1 << 80) {
        0...1 << 79 => false,
        else => true,
    });
}

test "void can be switched on" {
    try both(struct {
        pub fn run() !void {
            try expect(switch (rt(void, {})) {
                {} => true,
            });
        }
    });
}

test "break and continue in a prong act on the enclosing loop" {
    try both(struct {
        pub fn run() !void {
            var sum: u8 = 0;
            for (rt([]const u8, "1 2.3")) |char| {
                switch (char) {
                    ' ' => continue,
                    '.' => break,
                    else => {},
                }
                sum += char - '0';
            }
            try expect(sum == 3);
        }
    });
}

test "a prong may be an assignment" {
    try both(struct {
        pub fn run() !void {
            var n = rt(u8, 2);
            switch (n) {
                1 => n = 10,
                2 => n += 20,
                else => n *= 2,
            }
            try expect(n == 22);
        }
    });
}

test "a dense switch picks every case" {
    try both(struct {
        pub fn run() !void {
            for (0..8, "ogledbx?") |i, want| {
                const got: u8 = switch (rt(usize, i)) {
                    0 => 'o',
                    1 => 'g',
                    2 => 'l',
                    3 => 'e',
                    4 => 'd',
                    5 => 'b',
                    6 => 'x',
                    else => '?',
                };
                try expect(got == want);
            }
        }
    });
}

test "functions can be switched on" {
    try expect(switch (classify) {
        classify => true,
        else => false,
    });
}

test "a switch on u0 or a single tag needs one prong" {
    try both(struct {
        pub fn run() !void {
            try expect(switch (rt(u0, 0)) {
                0 => true,
            });
            try expect(switch (rt(enum { only }, .only)) {
                .only => true,
            });
        }
    });
}

test "a prong with one item captures a known value" {
    switch (rt(u8, 3)) {
        3 => |n| try expect(@sizeOf([n]u8) == 3),
        else => return error.TestUnexpectedResult,
    }
}
