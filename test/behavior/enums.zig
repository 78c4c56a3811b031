//! Enums and enum literals.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

const Gear = enum {
    low,
    middle,
    high,

    const initial: Gear = .low;

    fn up(gear: Gear) Gear {
        return @fromBackingInt(@backingInt(gear) +| 1);
    }
};
const Status = enum(u8) { ok = 200, moved, gone = 10, _ };

test "tags count from zero" {
    try both(struct {
        pub fn run() !void {
            try expect(@backingInt(rt(Gear, .low)) == 0 and @backingInt(rt(Gear, .high)) == 2);
        }
    });
}

test "the inferred tag type is the smallest that fits" {
    try expect(@typeInfo(Gear).@"enum".tag_type == u2);
    try expect(@typeInfo(enum { a, b, c, d, e }).@"enum".tag_type == u3);
    try expect(@typeInfo(enum { a }).@"enum".tag_type == u0);
}

test "counting resumes after a written value" {
    try both(struct {
        pub fn run() !void {
            try expect(@backingInt(rt(Status, .moved)) == 201);
        }
    });
}

test "tags may be negative" {
    try both(struct {
        pub fn run() !void {
            const Sign = enum(i2) { minus = -1, zero, plus };
            try expect(@backingInt(rt(Sign, .minus)) < 0);
            try expect(@as(Sign, @fromBackingInt(rt(i2, 0))) == .zero);
        }
    });
}

test "tags may be wider than a register" {
    try both(struct {
        pub fn run() !void {
            const Far = enum(u100) { near = 1, far = (1 << 99) + 1 };
            try expect(rt(Far, .far) != .near);
            try expectItems(@tagName(rt(Far, .far)), "far");
        }
    });
}

test "@fromBackingInt gives its operand the backing type as result type" {
    try both(struct {
        pub fn run() !void {
            const gear: Gear = @fromBackingInt(@intCast(rt(u64, 1)));
            try expect(gear == .middle);
        }
    });
}

test "an enum has methods and declarations" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(Gear, Gear.initial).up().up() == .high);
        }
    });
}

test "a pointer method changes an enum in place" {
    try both(struct {
        pub fn run() !void {
            const Power = enum {
                off,
                on,
                fn toggle(power: *@This()) void {
                    power.* = if (power.* == .on) .off else .on;
                }
            };
            var power = rt(Power, .off);
            power.toggle();
            try expect(power == .on);
        }
    });
}

test "@tagName finds the name of a sparse run-time tag" {
    try both(struct {
        pub fn run() !void {
            const name = @tagName(rt(Status, .gone));
            try expectItems(name, "gone");
            try expect(name[name.len] == 0);
        }
    });
}

test "@tagName gives a quoted name unquoted" {
    try both(struct {
        pub fn run() !void {
            const Key = enum { @"page up", @"if" };
            try expectItems(@tagName(rt(Key, .@"page up")), "page up");
        }
    });
}

test "a non-exhaustive enum holds unnamed values" {
    try both(struct {
        pub fn run() !void {
            const status: Status = @fromBackingInt(rt(u8, 77));
            try expect(status != .ok and @backingInt(status) == 77);
        }
    });
}

test "a non-exhaustive enum needs no names at all" {
    try both(struct {
        pub fn run() !void {
            const Handle = enum(u32) { _ };
            const a: Handle = @fromBackingInt(rt(u32, 5));
            try expect(a == rt(Handle, @fromBackingInt(5)));
            try expect(@sizeOf(Handle) == 4);
        }
    });
}

test "an enum literal has its own type until it is coerced" {
    const literal = .high;
    try expect(@TypeOf(literal) == @EnumLiteral());
    try expect(literal == .high and literal != .low);
    try expect(rt(Gear, literal) == Gear.high);
    try expectItems(@tagName(literal), "high");
}

test "an enum literal coerces through optionals and error unions" {
    try both(struct {
        pub fn run() !void {
            const gear = rt(anyerror!?Gear, .middle);
            try expect((try gear).? == .middle);
        }
    });
}

test "a tag value may be any comptime expression" {
    const Mask = enum(u16) {
        const base = 4;
        read = 1 << base,
        write = @sizeOf(u32),
    };
    try expect(@backingInt(Mask.read) == 16 and @backingInt(Mask.write) == 4);
}

test "an enum with one tag is known without being loaded" {
    const Only = enum { one };
    const only = rt(Only, .one);
    if (only != .one) @compileError("there is no other value");
    try expect(@sizeOf(Only) == 0);
}

test "a single tag with a written type still takes room" {
    try both(struct {
        pub fn run() !void {
            const Only = enum(u16) { one = 900 };
            try expect(@sizeOf(Only) == 2);
            try expect(@backingInt(rt(Only, .one)) == 900);
        }
    });
}

test "@field finds a tag by name" {
    try both(struct {
        pub fn run() !void {
            try expect(@field(Gear, "middle") == rt(Gear, .middle));
        }
    });
}

test "tags can fill their type exactly" {
    try both(struct {
        pub fn run() !void {
            const Full = enum(u2) { a, b, c, d };
            try expectItems(@tagName(rt(Full, @fromBackingInt(3))), "d");
        }
    });
}

// The formatter would rewrite the superseded builtins that these tests are about.
// zig fmt: off
test "@enumFromInt takes an integer of any type" {
    try expect(@as(Gear, @enumFromInt(rt(i64, 2))) == .high);
}

test "@intFromEnum gives the tag type" {
    try expect(@TypeOf(@intFromEnum(Status.ok)) == u8);
    try expect(@intFromEnum(rt(Status, .ok)) == 200);
}
// zig fmt: on

test "an enum may be backed by u0" {
    try both(struct {
        pub fn run() !void {
            const Only = enum(u0) { one };
            try expect(@backingInt(rt(Only, .one)) == 0);
            try expectItems(@tagName(rt(Only, @fromBackingInt(0))), "one");
        }
    });
}

test "@tagName works with negative tags" {
    try both(struct {
        pub fn run() !void {
            const Level = enum(i8) { below = -128, level = 0, above = 127 };
            try expectItems(@tagName(rt(Level, .below)), "below");
        }
    });
}
