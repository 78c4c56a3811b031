//! Enum literals that name a declaration of the result type.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const expectError = support.expectError;
const rt = support.rt;

const Span = struct {
    len: u8,

    const empty: Span = .{ .len = 0 };
    const shared: *const Span = &.{ .len = 9 };

    fn of(len: u8) Span {
        return .{ .len = len };
    }

    fn checked(len: u8) error{TooLong}!Span {
        return if (len > 100) error.TooLong else of(len);
    }

    fn sized(comptime T: type) Span {
        return of(@sizeOf(T));
    }
};

test "a decl literal names a constant" {
    try both(struct {
        pub fn run() !void {
            const span: Span = .empty;
            try expect(span.len == 0);
        }
    });
}

test "a decl literal calls a function" {
    try both(struct {
        pub fn run() !void {
            const span: Span = .of(@intCast(rt(u32, 3)));
            try expect(span.len == 3);
        }
    });
}

test "a decl literal calls a generic function" {
    try both(struct {
        pub fn run() !void {
            const span: Span = .sized(u32);
            try expect(span.len == 4);
        }
    });
}

test "a decl literal works under try" {
    try both(struct {
        pub fn run() !void {
            const span: Span = try .checked(rt(u8, 5));
            try expect(span.len == 5);
        }
    });
}

test "a decl literal looks through optionals and error unions" {
    try both(struct {
        pub fn run() !void {
            const maybe: ?Span = .of(rt(u8, 1));
            const result: anyerror!Span = .checked(rt(u8, 200));
            try expect(maybe.?.len == 1);
            try expectError(error.TooLong, result);
        }
    });
}

test "a decl literal looks through a pointer" {
    try both(struct {
        pub fn run() !void {
            const span: *const Span = .shared;
            try expect(span.len == 9);
        }
    });
}

test "a decl literal serves as default, item and return value" {
    try both(struct {
        pub fn run() !void {
            const Line = struct {
                indent: Span = .empty,
                words: [2]Span,
                fn first() Span {
                    return .of(7);
                }
            };
            const line: Line = .{ .words = .{ .of(rt(u8, 2)), Line.first() } };
            try expect(line.indent.len == 0 and line.words[1].len == 7);
        }
    });
}

test "an enum offers both tags and declarations" {
    try both(struct {
        pub fn run() !void {
            const Speed = enum {
                slow,
                fast,
                const default: @This() = .fast;
            };
            try expect(rt(Speed, .default) == .fast);
        }
    });
}

test "a union offers both fields and declarations" {
    try both(struct {
        pub fn run() !void {
            const Limit = union(enum) {
                none,
                at: u8,
                const low: @This() = .{ .at = 1 };
            };
            try expect(rt(Limit, .low).at == 1);
            try expect(rt(Limit, .none) == .none);
        }
    });
}

test "decl literals are chosen by run-time branches" {
    try both(struct {
        pub fn run() !void {
            const span: Span = if (rt(bool, false)) .empty else .of(2);
            try expect(span.len == 2);
        }
    });
}
