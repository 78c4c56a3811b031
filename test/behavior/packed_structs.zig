//! Packed structs, which are integers with named bit ranges.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const rt = support.rt;

const Pixel = packed struct(u16) { blue: u5, green: u6 = 0, red: u5 = 0 };

test "the first field has the lowest bits" {
    try both(struct {
        pub fn run() !void {
            try expect(@backingInt(rt(Pixel, .{ .blue = 1, .green = 2, .red = 3 })) == 0b00011_000010_00001);
        }
    });
}

test "@fromBackingInt splits an integer into fields" {
    try both(struct {
        pub fn run() !void {
            const pixel: Pixel = @fromBackingInt(rt(u16, 0xf81e));
            try expect(pixel.red == 31 and pixel.green == 0 and pixel.blue == 30);
        }
    });
}

test "size and alignment are those of the backing integer" {
    const Odd = packed struct { a: u9, b: u9 };
    try expect(@bitSizeOf(Odd) == 18 and @sizeOf(Odd) == @sizeOf(u18) and @alignOf(Odd) == @alignOf(u18));
}

test "offsets are counted in bits" {
    try expect(@bitOffsetOf(Pixel, "red") == 11);
    try expect(@offsetOf(packed struct { a: u16, b: u8 }, "b") == 2);
}

test "a store changes only its own bits" {
    try both(struct {
        pub fn run() !void {
            var pixel = rt(Pixel, .{ .blue = 31, .green = 63, .red = 31 });
            pixel.green = 0;
            try expect(@backingInt(pixel) == 0xf81f);
        }
    });
}

test "a wrapping field does not carry into the next" {
    try both(struct {
        pub fn run() !void {
            var pixel = rt(Pixel, .{ .blue = 31 });
            pixel.blue +%= 2;
            try expect(pixel.blue == 1 and pixel.green == 0);
        }
    });
}

test "a signed field is extended on load and masked on store" {
    try both(struct {
        pub fn run() !void {
            const Delta = packed struct { dx: i3, dy: i3, rest: u2 };
            var delta: Delta = .{ .dx = rt(i3, -1), .dy = 0, .rest = 0 };
            try expect(delta.dy == 0);
            delta.dy = -4;
            try expect(@as(i32, delta.dy) == -4 and delta.rest == 0);
        }
    });
}

test "bools, enums and floats can be fields at any bit" {
    try both(struct {
        pub fn run() !void {
            const Kind = enum(u2) { a, b, c };
            const Mixed = packed struct { on: bool, gain: f32, kind: Kind, bias: f16 };
            var mixed = rt(Mixed, .{ .on = true, .gain = -1.5, .kind = .c, .bias = 2 });
            mixed.gain *= 2;
            try expect(mixed.on and mixed.gain == -3 and mixed.kind == .c and mixed.bias == 2);
        }
    });
}

test "packed structs nest without padding" {
    try both(struct {
        pub fn run() !void {
            const Marked = packed struct(u20) { mark: u3, pixel: Pixel, end: bool };
            var marked = rt(Marked, @fromBackingInt(0));
            marked.pixel.green = 1;
            try expect(@backingInt(marked) == 1 << 8);
            marked.pixel = .{ .blue = rt(u5, 1) };
            try expect(@backingInt(marked) == 1 << 3);
        }
    });
}

test "a field may straddle limbs of a wide struct" {
    try both(struct {
        pub fn run() !void {
            const Wide = packed struct { low: u60, middle: u100, high: i40 };
            var wide = rt(Wide, .{ .low = 1, .middle = 0, .high = -2 });
            wide.middle = (1 << 99) + 31;
            try expect(wide.low == 1 and wide.middle == (1 << 99) + 31 and wide.high == -2);
        }
    });
}

test "the backing integer may be signed" {
    try both(struct {
        pub fn run() !void {
            const Signed = packed struct(i8) { low: u7, sign: bool };
            try expect(@backingInt(rt(Signed, .{ .low = 1, .sign = true })) == -127);
        }
    });
}

test "packed structs compare with ==" {
    try both(struct {
        pub fn run() !void {
            const pixel = rt(Pixel, .{ .blue = 4 });
            try expect(pixel == Pixel{ .blue = 4 });
            try expect(pixel != Pixel{ .blue = 4, .red = 1 });
        }
    });
}

test "comparison ignores bits above the backing integer" {
    const Small = packed struct { a: u2, b: u1 };
    var small: Small = undefined;
    small.a = rt(u2, 1);
    small.b = 0;
    try expect(small == Small{ .a = 1, .b = 0 });
}

test "a packed struct can be switched on" {
    try both(struct {
        pub fn run() !void {
            const name: u8 = switch (rt(Pixel, .{ .blue = 0, .red = 31 })) {
                .{ .blue = 31 } => 'b',
                .{ .blue = 0, .red = 31 } => 'r',
                else => '?',
            };
            try expect(name == 'r');
        }
    });
}

test "zero-bit fields take no bits" {
    try both(struct {
        pub fn run() !void {
            const Sparse = packed struct { a: void, b: u4, c: u0, d: u4, e: packed struct {} };
            var sparse = rt(Sparse, .{ .a = {}, .b = 1, .c = 0, .d = 2, .e = .{} });
            sparse.c = 0;
            try expect(@as(u8, @bitCast(sparse)) == 0x21);
        }
    });
}

test "an undefined field leaves the others defined" {
    try both(struct {
        pub fn run() !void {
            const pixel: Pixel = .{ .blue = rt(u5, 7), .green = undefined, .red = 2 };
            try expect(pixel.blue == 7 and pixel.red == 2);
        }
    });
}

test "an undefined struct can be filled field by field" {
    try both(struct {
        pub fn run() !void {
            var pixel: Pixel = undefined;
            pixel.red = rt(u5, 1);
            pixel.blue = 2;
            pixel.green = 3;
            try expect(pixel == Pixel{ .blue = 2, .green = 3, .red = 1 });
        }
    });
}

test "packed structs work in arrays and optionals" {
    try both(struct {
        pub fn run() !void {
            var row: [2]?Pixel = .{ null, .{ .blue = 1 } };
            row[rt(usize, 1)].?.red = 9;
            try expect(row[0] == null and row[1].?.red == 9 and row[1].?.blue == 1);
        }
    });
}

test "a packed struct has methods" {
    try both(struct {
        pub fn run() !void {
            const Counter = packed struct {
                count: u7 = 0,
                touched: bool = false,
                fn bump(counter: *@This()) void {
                    counter.count += 1;
                    counter.touched = true;
                }
            };
            var counter = rt(Counter, .{});
            counter.bump();
            try expect(@as(u8, @bitCast(counter)) == 0x81);
        }
    });
}

test "a packed struct is passed and returned by value" {
    try both(struct {
        pub fn run() !void {
            const ops = struct {
                fn brighter(pixel: Pixel) Pixel {
                    var out = pixel;
                    out.red +|= 20;
                    return out;
                }
            };
            try expect(ops.brighter(rt(Pixel, .{ .blue = 1, .red = 20 })) == Pixel{ .blue = 1, .red = 31 });
        }
    });
}

test "an anonymous literal writes bit fields in place" {
    try both(struct {
        pub fn run() !void {
            var pixel = rt(Pixel, .{ .blue = 1, .red = 2 });
            pixel = .{ .blue = pixel.red, .red = pixel.blue };
            try expect(pixel.blue == 2 and pixel.red == 2);
        }
    });
}

test "a packed struct with a float compares by bits" {
    try both(struct {
        pub fn run() !void {
            const Boxed = packed struct { f: f32 };
            try expect(rt(Boxed, .{ .f = 0.0 }) != Boxed{ .f = -0.0 });
        }
    });
}
