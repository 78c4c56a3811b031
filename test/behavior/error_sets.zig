//! Error values and error sets.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const expectError = support.expectError;
const expectItems = support.expectItems;
const rt = support.rt;

const Disk = error{ Full, Locked };
const Net = error{ Down, Locked };

fn count(comptime Set: type) usize {
    return @typeInfo(Set).error_set.error_names.?.len;
}

test "an error is identified by its name, in any set" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(Disk, Disk.Locked) == rt(Net, Net.Locked));
            try expect(rt(Disk, error.Full) != error.Locked);
        }
    });
}

test "an error literal has a set of its own" {
    try expect(@TypeOf(error.Lone) == error{Lone});
}

test "the order of a set does not matter" {
    try expect(error{ Full, Locked } == error{ Locked, Full });
    try expect(Disk != Net);
}

test "merging sets removes duplicates" {
    try expect(Disk || Net == error{ Down, Full, Locked });
    try expect(count(Disk || Net) == 3);
}

test "merging with anyerror gives anyerror and with the empty set changes nothing" {
    try expect(Disk || anyerror == anyerror);
    try expect(Disk || error{} == Disk);
}

test "an error coerces to a superset" {
    try both(struct {
        pub fn run() !void {
            const wide: (Disk || Net) = rt(Net, error.Down);
            const any: anyerror = wide;
            try expect(any == error.Down);
        }
    });
}

test "@errorCast narrows a set" {
    try both(struct {
        pub fn run() !void {
            const disk: Disk = @errorCast(rt(anyerror, error.Full));
            const net: Net = @errorCast(rt(Disk, error.Locked));
            try expect(disk == error.Full and net == error.Locked);
        }
    });
}

test "@errorCast narrows an error union and keeps a payload" {
    try both(struct {
        pub fn run() !void {
            const good: Disk!u8 = @errorCast(rt(anyerror!u8, 4));
            const bad: Disk!u8 = @errorCast(rt(anyerror!u8, error.Full));
            try expect(try good == 4);
            try expectError(error.Full, bad);
        }
    });
}

test "@errorCast turns an error into an error union" {
    try both(struct {
        pub fn run() !void {
            const result: Disk!u8 = @errorCast(rt(anyerror, error.Locked));
            try expectError(error.Locked, result);
        }
    });
}

test "@errorName gives the name with a sentinel" {
    try both(struct {
        pub fn run() !void {
            const name = @errorName(rt(anyerror, error.Locked));
            try expectItems(name, "Locked");
            try expect(name[name.len] == 0);
        }
    });
}

test "an error name may be quoted" {
    try both(struct {
        pub fn run() !void {
            try expectItems(@errorName(rt(anyerror, error.@"no luck")), "no luck");
        }
    });
}

test "errors have distinct codes that are never zero" {
    try both(struct {
        pub fn run() !void {
            const full = @intFromError(rt(Disk, error.Full));
            try expect(full != 0 and full != @intFromError(error.Locked));
            try expect(@errorFromInt(full) == error.Full);
        }
    });
}

test "every error set has the size of anyerror" {
    try expect(@sizeOf(Disk) == @sizeOf(anyerror));
    try expect(@TypeOf(@intFromError(error.Full)) == u16);
}

test "@field finds an error by name" {
    try both(struct {
        pub fn run() !void {
            try expect(@field(Disk, "Full") == rt(Disk, error.Full));
            try expect(@field(anyerror, "Made" ++ "Up") == error.MadeUp);
        }
    });
}

test "a switch over a set needs no else" {
    try both(struct {
        pub fn run() !void {
            const code: u8 = switch (rt(Disk, error.Locked)) {
                error.Full => 1,
                error.Locked => 2,
            };
            try expect(code == 2);
        }
    });
}

test "else captures the set of the errors that are left" {
    switch (rt(Disk || Net, error.Down)) {
        error.Locked => return error.TestUnexpectedResult,
        else => |rest| try expect(@TypeOf(rest) == error{ Down, Full }),
    }
}

test "a prong captures the set of its own errors" {
    switch (rt(anyerror, error.Full)) {
        error.Full, error.Locked => |err| {
            try expect(@TypeOf(err) == Disk);
        },
        else => return error.TestUnexpectedResult,
    }
}

test "an error outside the set may have a comptime unreachable prong" {
    try both(struct {
        pub fn run() !void {
            const code: u8 = switch (rt(Disk, error.Full)) {
                error.Down => comptime unreachable,
                error.Full => 1,
                error.Locked => 2,
            };
            try expect(code == 1);
        }
    });
}

test "an else that only passes the error on may be redundant" {
    try both(struct {
        pub fn run() !void {
            const ops = struct {
                fn code(err: Disk) !u8 {
                    return switch (err) {
                        error.Full => 1,
                        error.Locked => 2,
                        else => |other| return other,
                    };
                }
            };
            try expect(try ops.code(rt(Disk, error.Full)) == 1);
        }
    });
}
