//! Atomic operations, as seen by one thread.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

test "a load sees a store, with every ordering" {
    var n: u32 = 0;
    const stores = .{ .unordered, .monotonic, .release, .seq_cst };
    const loads = .{ .unordered, .monotonic, .acquire, .seq_cst };
    inline for (stores, loads, 1..) |store, load, value| {
        @atomicStore(u32, &n, value, store);
        try expect(@atomicLoad(u32, &n, load) == value);
    }
}

test "an exchange returns the old value" {
    try both(struct {
        pub fn run() !void {
            var n = rt(u32, 1);
            try expect(@atomicRmw(u32, &n, .Xchg, 2, .acq_rel) == 1);
            try expect(n == 2);
        }
    });
}

test "addition and subtraction wrap" {
    try both(struct {
        pub fn run() !void {
            var n = rt(u8, 250);
            try expect(@atomicRmw(u8, &n, .Add, 10, .monotonic) == 250);
            try expect(@atomicRmw(u8, &n, .Sub, 5, .monotonic) == 4);
            try expect(n == 255);
        }
    });
}

test "the bitwise operations apply their operator" {
    try both(struct {
        pub fn run() !void {
            inline for (.{ .And, .Or, .Xor, .Nand }, .{ 0b1000, 0b1110, 0b0110, 0xfff7 }) |op, want| {
                var n = rt(u16, 0b1100);
                _ = @atomicRmw(u16, &n, op, 0b1010, .seq_cst);
                try expect(n == want);
            }
        }
    });
}

test "minimum and maximum respect signedness" {
    try both(struct {
        pub fn run() !void {
            var signed = rt(i32, 1);
            var unsigned = rt(u32, 1);
            _ = @atomicRmw(i32, &signed, .Min, -1, .seq_cst);
            _ = @atomicRmw(u32, &unsigned, .Max, 0xffff_ffff, .seq_cst);
            try expect(signed == -1 and unsigned == 0xffff_ffff);
        }
    });
}

test "floats add, subtract and keep extremes" {
    try both(struct {
        pub fn run() !void {
            var f = rt(f32, 1.5);
            _ = @atomicRmw(f32, &f, .Add, 2, .seq_cst);
            _ = @atomicRmw(f32, &f, .Sub, 0.25, .seq_cst);
            try expect(@atomicRmw(f32, &f, .Min, -1, .seq_cst) == 3.25);
            _ = @atomicRmw(f32, &f, .Max, -2, .seq_cst);
            try expect(f == -1);
        }
    });
}

test "a compare-exchange that succeeds returns null" {
    try both(struct {
        pub fn run() !void {
            var n = rt(u32, 5);
            try expect(@cmpxchgStrong(u32, &n, 5, 6, .seq_cst, .seq_cst) == null);
            try expect(n == 6);
        }
    });
}

test "a compare-exchange that fails returns the value it found" {
    try both(struct {
        pub fn run() !void {
            var n = rt(u32, 5);
            try expect(@cmpxchgStrong(u32, &n, 4, 6, .acq_rel, .acquire) == 5);
            try expect(n == 5);
        }
    });
}

test "a weak compare-exchange succeeds in a loop" {
    try both(struct {
        pub fn run() !void {
            var n = rt(u32, 7);
            var seen: u32 = 0;
            while (@cmpxchgWeak(u32, &n, seen, seen * 3, .release, .monotonic)) |actual| seen = actual;
            try expect(n == 21);
        }
    });
}

test "a byte operation leaves its neighbours alone" {
    try both(struct {
        pub fn run() !void {
            var row: [4]u8 align(4) = @splat(255);
            _ = @atomicRmw(u8, &row[rt(usize, 1)], .Add, 1, .seq_cst);
            try expectItems(row, .{ 255, 0, 255, 255 });
        }
    });
}

test "bools can be atomic" {
    try both(struct {
        pub fn run() !void {
            var locked = rt(bool, false);
            try expect(!@atomicRmw(bool, &locked, .Xchg, true, .acquire));
            try expect(@cmpxchgStrong(bool, &locked, false, true, .acquire, .monotonic) == true);
        }
    });
}

test "enums can be atomic" {
    try both(struct {
        pub fn run() !void {
            const State = enum(u8) { idle, busy };
            var state = rt(State, .idle);
            try expect(@cmpxchgStrong(State, &state, .idle, .busy, .seq_cst, .seq_cst) == null);
            try expect(@atomicLoad(State, &state, .acquire) == .busy);
        }
    });
}

test "packed structs can be atomic" {
    try both(struct {
        pub fn run() !void {
            const Lock = packed struct(u32) { held: bool, waiters: u31 };
            var lock = rt(Lock, .{ .held = false, .waiters = 2 });
            const old = @atomicRmw(Lock, &lock, .Xchg, .{ .held = true, .waiters = 0 }, .seq_cst);
            try expect(old.waiters == 2 and lock.held);
        }
    });
}

test "optional pointers can be atomic" {
    var n: u8 = 0;
    var head = rt(?*u8, null);
    try expect(@cmpxchgStrong(?*u8, &head, null, &n, .seq_cst, .seq_cst) == null);
    try expect(@atomicLoad(?*u8, &head, .seq_cst) == &n);
}

test "an odd signed width keeps its sign" {
    try both(struct {
        pub fn run() !void {
            var n = rt(i13, 0);
            @atomicStore(i13, &n, -5, .seq_cst);
            _ = @atomicRmw(i13, &n, .Max, -9, .seq_cst);
            try expect(@atomicLoad(i13, &n, .seq_cst) == -5);
        }
    });
}
