//! Ordinary structs: fields, defaults, methods and nesting.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

const Rect = struct {
    width: u16,
    height: u16 = 1,
    filled: bool = false,

    const unit: Rect = .{ .width = 1 };

    fn area(rect: Rect) u32 {
        return @as(u32, rect.width) * rect.height;
    }

    fn grow(rect: *Rect, by: u16) *Rect {
        rect.width += by;
        return rect;
    }

    fn widthRef(rect: *const Rect) *const u16 {
        return &rect.width;
    }
};

test "omitted fields take their defaults" {
    try both(struct {
        pub fn run() !void {
            const rect: Rect = .{ .width = rt(u16, 4) };
            try expect(rect.height == 1 and !rect.filled);
        }
    });
}

test "fields may be initialised in any order" {
    try both(struct {
        pub fn run() !void {
            const rect = Rect{ .filled = true, .height = rt(u16, 2), .width = 3 };
            try expect(rect.width == 3 and rect.height == 2);
        }
    });
}

test "assignment copies a struct" {
    try both(struct {
        pub fn run() !void {
            var rect = rt(Rect, .unit);
            const copy = rect;
            rect.width = 8;
            try expect(copy.width == 1 and rect.width == 8);
        }
    });
}

test "a method is a function whose first argument is the receiver" {
    try both(struct {
        pub fn run() !void {
            const rect = rt(Rect, .{ .width = 3, .height = 5 });
            try expect(rect.area() == 15);
            try expect(Rect.area(rect) == 15);
        }
    });
}

test "a method call takes the address of its receiver" {
    try both(struct {
        pub fn run() !void {
            var rect = rt(Rect, .unit);
            _ = rect.grow(2).grow(3);
            try expect(rect.width == 6);
            try expect(rect.widthRef() == &rect.width);
        }
    });
}

test "a method call dereferences a pointer receiver" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(*const Rect, &Rect.unit).area() == 1);
        }
    });
}

test "a const pointer method can be called on a temporary" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(Rect, .{ .width = 7 }).widthRef().* == 7);
        }
    });
}

test "a receiver may be optional, an error union or generic" {
    try both(struct {
        pub fn run() !void {
            const Id = struct {
                n: u8,
                fn maybe(id: ?@This()) u8 {
                    return id.?.n;
                }
                fn maybePtr(id: ?*const @This()) u8 {
                    return id.?.n;
                }
                fn fallible(id: anyerror!@This()) !u8 {
                    return (try id).n;
                }
                fn any(id: anytype) u8 {
                    return id.n;
                }
            };
            const id = rt(Id, .{ .n = 2 });
            try expect(id.maybe() + id.maybePtr() + try id.fallible() + id.any() == 8);
        }
    });
}

test "a nested field is stored without disturbing the others" {
    try both(struct {
        pub fn run() !void {
            var scene: struct { id: u8, rects: [2]Rect } = .{ .id = 3, .rects = @splat(.unit) };
            scene.rects[rt(usize, 1)].height = 9;
            try expect(scene.id == 3 and scene.rects[0].height == 1 and scene.rects[1].height == 9);
        }
    });
}

test "a struct may point to its own type" {
    try both(struct {
        pub fn run() !void {
            const Link = struct { value: u8, next: ?*const @This() };
            const last: Link = .{ .value = rt(u8, 2), .next = null };
            const first: Link = .{ .value = 1, .next = &last };
            try expect(first.next.?.value == 2 and first.next.?.next == null);
        }
    });
}

test "a struct may hold a slice of its own type" {
    try both(struct {
        pub fn run() !void {
            const Tree = struct { children: []const @This() = &.{} };
            const tree = rt(Tree, .{ .children = &.{ .{}, .{ .children = &.{.{}} } } });
            try expect(tree.children[1].children.len == 1);
        }
    });
}

test "a struct may point to itself" {
    try both(struct {
        pub fn run() !void {
            const Ring = struct { next: *@This(), hops: u8 };
            var ring: Ring = undefined;
            ring = .{ .next = &ring, .hops = 0 };
            ring.next.next.hops += 1;
            try expect(ring.hops == 1);
        }
    });
}

test "a default is coerced to the type of its field" {
    try both(struct {
        pub fn run() !void {
            const Style = struct { name: []const u8 = "plain", size: ?f32 = 12, box: Rect = .{ .width = 2 } };
            const style = rt(Style, .{});
            try expectItems(style.name, "plain");
            try expect(style.size == 12 and style.box.height == 1);
        }
    });
}

test "a field holding a function pointer is called without a receiver" {
    try both(struct {
        pub fn run() !void {
            const Shape = struct { measure: *const fn (Rect) u32 };
            try expect(rt(Shape, .{ .measure = Rect.area }).measure(.{ .width = 6 }) == 6);
        }
    });
}

test "fields of mixed sizes survive being passed and returned" {
    try both(struct {
        pub fn run() !void {
            const Mixed = struct { a: u1, b: u64, c: f16, d: [3]u8, e: i100, f: void, g: bool };
            const mixed = rt(Mixed, .{ .a = 1, .b = 1 << 60, .c = 0.5, .d = .{ 1, 2, 3 }, .e = -5, .f = {}, .g = true });
            try expect(mixed.a == 1 and mixed.b == 1 << 60 and mixed.c == 0.5 and mixed.d[2] == 3 and mixed.e == -5 and mixed.g);
        }
    });
}

test "a field may be named like a primitive or like len" {
    try both(struct {
        pub fn run() !void {
            const Odd = struct { type: u8, u8: u8, len: u8, null: u8 };
            const odd = rt(Odd, .{ .type = 1, .u8 = 2, .len = 3, .null = 4 });
            try expect(odd.type + odd.u8 + odd.len + odd.null == 10);
        }
    });
}

test "a literal without a result type makes an anonymous struct" {
    try both(struct {
        pub fn run() !void {
            const point = .{ .x = rt(u8, 1), .tag = "p" };
            try expect(point.x == 1);
            try expectItems(point.tag, "p");
            try expect(!@typeInfo(@TypeOf(point)).@"struct".is_tuple);
        }
    });
}

test "@field reads, writes and calls by name" {
    try both(struct {
        pub fn run() !void {
            var rect = rt(Rect, .unit);
            @field(rect, "hei" ++ "ght") = 4;
            try expect(@field(&rect, "height") == 4);
            try expect(@field(Rect, "area")(rect) == 4);
        }
    });
}

test "a struct with a type field lives at comptime" {
    const Column = struct { T: type, count: usize };
    const column: Column = .{ .T = u16, .count = 3 };
    try expect(@sizeOf([column.count]column.T) == 6);
}

test "@This names the innermost container" {
    const Outer = struct {
        const Self = @This();
        const Inner = enum {
            a,
            const Me = @This();
        };
    };
    try expect(Outer.Self == Outer and Outer.Inner.Me == Outer.Inner);
}

test "a method returns a pointer that can be assigned through" {
    try both(struct {
        pub fn run() !void {
            const Cell = struct {
                n: u8,
                fn at(cell: *@This()) *u8 {
                    return &cell.n;
                }
            };
            var cells: [2]Cell = @splat(.{ .n = 0 });
            cells[rt(usize, 1)].at().* += 3;
            try expect(cells[1].n == 3 and cells[0].n == 0);
        }
    });
}

test "a method is called on an unwrapped payload in place" {
    try both(struct {
        pub fn run() !void {
            var slot = rt(?Rect, .unit);
            _ = slot.?.grow(4);
            try expect(slot.?.width == 5);
        }
    });
}

test "a default of undefined leaves the other defaults in force" {
    try both(struct {
        pub fn run() !void {
            const Scratch = struct { bytes: [8]u8 = undefined, used: u8 = 0 };
            var scratch: Scratch = .{};
            scratch.bytes[scratch.used] = rt(u8, 2);
            try expect(scratch.bytes[0] == 2);
        }
    });
}
