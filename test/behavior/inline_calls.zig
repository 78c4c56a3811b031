//! `inline fn`, which is analysed inside its caller.

const support = @import("support.zig");
const Trace = support.Trace;
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

inline fn double(n: u32) u32 {
    return n * 2;
}

test "known arguments give a known result" {
    try expect(@sizeOf([double(3)]u8) == 6);
    if (double(2) != 4) @compileError("not folded");
}

test "run-time arguments give a run-time result" {
    try both(struct {
        pub fn run() !void {
            try expect(double(double(rt(u32, 5))) == 20);
        }
    });
}

test "a known argument prunes branches in the body" {
    const ops = struct {
        inline fn pick(fast: bool, n: u8) u8 {
            return if (fast) n else @compileError("pruned");
        }
    };
    try expect(ops.pick(true, rt(u8, 2)) == 2);
}

test "a result can be known although the body has run-time effects" {
    const ops = struct {
        inline fn touch(n: *u8) bool {
            n.* += 1;
            return true;
        }
    };
    var n = rt(u8, 0);
    if (!ops.touch(&n)) @compileError("not folded");
    try expect(n == 1);
}

test "several returns merge into one result" {
    try both(struct {
        pub fn run() !void {
            const ops = struct {
                inline fn find(text: []const u8, wanted: u8) ?usize {
                    for (text, 0..) |char, i| {
                        if (char == wanted) return i;
                    }
                    return null;
                }
            };
            try expect(ops.find("abc", rt(u8, 'c')) == 2);
            try expect(ops.find("abc", rt(u8, 'z')) == null);
        }
    });
}

test "an argument is evaluated once however often it is used" {
    try both(struct {
        pub fn run() !void {
            const ops = struct {
                inline fn cube(n: u8) u8 {
                    return n * n * n;
                }
            };
            var trace: Trace = .{};
            try expect(ops.cube(trace.pass('n', u8, 3)) == 27);
            try trace.expectOrder("n");
        }
    });
}

test "try in an inline function leaves only that function" {
    try both(struct {
        pub fn run() !void {
            const ops = struct {
                inline fn relay(result: anyerror!u8) !u8 {
                    return try result + 1;
                }
            };
            try expect((ops.relay(rt(anyerror!u8, error.No)) catch 9) == 9);
        }
    });
}

test "an inline function recurses on a known argument" {
    const ops = struct {
        inline fn shifted(times: u8, n: u32) u32 {
            return if (times == 0) n else shifted(times - 1, n * 2);
        }
    };
    try expect(ops.shifted(4, rt(u32, 3)) == 48);
}

test "each expansion has its own variables" {
    try both(struct {
        pub fn run() !void {
            const ops = struct {
                inline fn next(n: u8) u8 {
                    var local = n;
                    local += 1;
                    return local;
                }
            };
            try expect(ops.next(rt(u8, 1)) + ops.next(rt(u8, 10)) == 13);
        }
    });
}

test "an inline function returns an aggregate from either branch" {
    try both(struct {
        pub fn run() !void {
            const ops = struct {
                inline fn sorted(a: u8, b: u8) [2]u8 {
                    if (a < b) return .{ a, b };
                    return .{ b, a };
                }
            };
            try expectItems(ops.sorted(rt(u8, 9), 4), .{ 4, 9 });
        }
    });
}

test "an inline function is not a comptime scope" {
    const ops = struct {
        inline fn phase() bool {
            return @inComptime();
        }
    };
    try expect(!ops.phase());
    try expect(comptime ops.phase());
}

test "inline is a calling convention" {
    try expect(@typeInfo(@TypeOf(double)).@"fn".attrs.@"callconv" == .@"inline");
}
