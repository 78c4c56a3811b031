//! `[*c]T`, the pointer that may be null, single or many.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

test "a C pointer is dereferenced like a single-item pointer" {
    try both(struct {
        pub fn run() !void {
            var n = rt(u32, 1);
            const ptr: [*c]u32 = &n;
            ptr.* += 1;
            try expect(n == 2);
        }
    });
}

test "a C pointer is indexed and moved like a many-item pointer" {
    try both(struct {
        pub fn run() !void {
            var ptr = rt([*c]const u16, &[_]u16{ 5, 6, 7 });
            ptr += 2;
            ptr -= 1;
            try expect(ptr[1] == 7 and ptr.* == 6);
        }
    });
}

test "a C pointer compares with null and zero" {
    try both(struct {
        pub fn run() !void {
            const ptr = rt([*c]u8, null);
            try expect(ptr == null);
            try expect(ptr == 0);
        }
    });
}

test "an integer coerces to a C pointer" {
    try both(struct {
        pub fn run() !void {
            const ptr: [*c]u8 = rt(usize, 0x100);
            try expect(@intFromPtr(ptr) == 0x100);
        }
    });
}

test "C pointers are ordered" {
    try both(struct {
        pub fn run() !void {
            const low = rt([*c]u8, 0x10);
            const high = rt([*c]u8, 0x20);
            try expect(low < high and high >= low);
        }
    });
}

test "if unwraps a C pointer" {
    try both(struct {
        pub fn run() !void {
            const n: u8 = 3;
            try expect(if (rt([*c]const u8, &n)) |ptr| ptr.* == 3 else false);
            try expect(if (rt([*c]const u8, null)) |_| false else true);
        }
    });
}

test "orelse and unwrapping work on a C pointer" {
    try both(struct {
        pub fn run() !void {
            const n: u8 = 3;
            const ptr = rt([*c]const u8, null) orelse rt([*c]const u8, &n);
            try expect(ptr.?.* == 3);
        }
    });
}

test "a C pointer coerces to Zig pointers" {
    try both(struct {
        pub fn run() !void {
            var n = rt(u8, 8);
            const ptr: [*c]u8 = &n;
            const one: *u8 = ptr;
            const many: [*]const u8 = ptr;
            try expect(one.* == many[0]);
        }
    });
}

test "null survives coercion to and from an optional pointer" {
    const optional: ?*u8 = rt([*c]u8, null);
    const back: [*c]u8 = optional;
    try expect(optional == null and back == null);
}

test "a string coerces to a C pointer and on to a sentinel pointer" {
    try both(struct {
        pub fn run() !void {
            const text: [*:0]const u8 = rt([*c]const u8, "ok");
            try expect(text[1] == 'k' and text[2] == 0);
        }
    });
}

test "slicing a C pointer gives an ordinary slice" {
    const part = rt([*c]const u8, "abcd")[1..rt(usize, 3)];
    try expect(@TypeOf(part) == []const u8);
    try expectItems(part, "bc");
}

test "a struct is reached by dereference or index" {
    try both(struct {
        pub fn run() !void {
            const Size = extern struct { w: u8, h: u8 };
            var sizes = [_]Size{ .{ .w = 1, .h = 2 }, .{ .w = 3, .h = 4 } };
            const ptr = rt([*c]Size, &sizes);
            ptr.*.h = ptr[1].w;
            try expect(sizes[0].h == 3);
        }
    });
}

test "a C pointer allows zero and has the size of an address" {
    try expect(@typeInfo([*c]u8).pointer.attrs.@"allowzero");
    try expect(@sizeOf([*c]u8) == @sizeOf(usize));
}
