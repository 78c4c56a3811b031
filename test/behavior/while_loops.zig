//! `while` in all its forms.

const support = @import("support.zig");
const Trace = support.Trace;
const both = support.both;
const expect = support.expect;
const rt = support.rt;

test "a false condition skips the body and the continue expression" {
    try both(struct {
        pub fn run() !void {
            var trace: Trace = .{};
            while (rt(bool, false)) : (trace.add('c')) trace.add('b');
            try trace.expectOrder("");
        }
    });
}

test "continue runs the continue expression and break does not" {
    try both(struct {
        pub fn run() !void {
            var i = rt(u8, 0);
            while (true) : (i += 1) {
                if (i < 3) continue;
                break;
            }
            try expect(i == 3);
        }
    });
}

test "the continue expression may be a block" {
    try both(struct {
        pub fn run() !void {
            var low = rt(u8, 0);
            var high: u8 = 9;
            while (low < high) : ({
                low += 1;
                high -= 2;
            }) {}
            try expect(low == 3 and high == 3);
        }
    });
}

test "else gives the value when the condition fails" {
    try both(struct {
        pub fn run() !void {
            var n = rt(u8, 1);
            const found: ?u8 = while (n < 50) : (n *= 3) {
                if (n % 2 == 0) break n;
            } else null;
            try expect(found == null and n == 81);
        }
    });
}

test "break gives the value and skips else" {
    try both(struct {
        pub fn run() !void {
            var n = rt(u8, 1);
            const found = while (n < 50) : (n += 1) {
                if (n * n > 30) break n;
            } else 0;
            try expect(found == 6);
        }
    });
}

const Countdown = struct {
    left: u8,

    fn next(countdown: *Countdown) ?u8 {
        if (countdown.left == 0) return null;
        countdown.left -= 1;
        return countdown.left;
    }

    fn tryNext(countdown: *Countdown) error{Done}!u8 {
        return countdown.next() orelse error.Done;
    }
};

test "an optional condition loops until null" {
    try both(struct {
        pub fn run() !void {
            var countdown = rt(Countdown, .{ .left = 4 });
            var digits: u32 = 0;
            while (countdown.next()) |n| digits = digits * 10 + n;
            try expect(digits == 3210);
        }
    });
}

test "an error union condition passes its error to else" {
    try both(struct {
        pub fn run() !void {
            var countdown = rt(Countdown, .{ .left = 3 });
            var sum: u8 = 0;
            const err = while (countdown.tryNext()) |n| {
                sum += n;
            } else |err| err;
            try expect(err == error.Done and sum == 3);
        }
    });
}

test "the capture is visible in the continue expression" {
    try both(struct {
        pub fn run() !void {
            var next = rt(?u8, 20);
            var steps: u8 = 0;
            while (next) |n| : (next = if (n > 1) n / 2 else null) steps += 1;
            try expect(steps == 5);
        }
    });
}

test "a pointer capture changes the condition" {
    try both(struct {
        pub fn run() !void {
            var fuel = rt(?u8, 3);
            var steps: u8 = 0;
            while (fuel) |*left| : (steps += 1) {
                left.* -= 1;
                if (left.* == 0) fuel = null;
            }
            try expect(steps == 3);
        }
    });
}

test "a labelled continue resumes the outer loop" {
    try both(struct {
        pub fn run() !void {
            var row = rt(u8, 0);
            var cells: u8 = 0;
            rows: while (row < 4) : (row += 1) {
                var column: u8 = 0;
                while (true) : (column += 1) {
                    if (column == row) continue :rows;
                    cells += 1;
                }
            }
            try expect(cells == 6);
        }
    });
}

test "a break in else leaves the enclosing loop" {
    try both(struct {
        pub fn run() !void {
            var rounds: u8 = 0;
            while (rounds < 9) {
                rounds += 1;
                while (rt(bool, false)) {} else break;
            }
            try expect(rounds == 1);
        }
    });
}

test "a variable in the body starts afresh each time" {
    try both(struct {
        pub fn run() !void {
            var sum: u8 = 0;
            var i = rt(u8, 0);
            while (i < 3) : (i += 1) {
                var row = [_]u8{ 1, 1 };
                row[0] += i;
                sum += row[0];
            }
            try expect(sum == 6);
        }
    });
}

test "values carried round a loop are updated together" {
    try both(struct {
        pub fn run() !void {
            var a = rt(u32, 0);
            var b = rt(u32, 1);
            while (a < 50) {
                const old = a;
                a = b;
                b += old;
            }
            try expect(a == 55 and b == 89);
        }
    });
}

test "inline while makes its counter comptime-known" {
    comptime var bits = 1;
    var sum: u32 = 0;
    inline while (bits <= 8) : (bits *= 2) sum += ~rt(@Int(.unsigned, bits), 0);
    try expect(sum == 1 + 3 + 15 + 255);
}

test "inline while can be left at run time" {
    comptime var i = 0;
    const stop = rt(u8, 2);
    const found: u8 = inline while (i < 5) : (i += 1) {
        if (i == stop) break i * 10;
    } else 99;
    try expect(found == 20);
}
