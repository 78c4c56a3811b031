const Point = struct { x: u8 };
const Bare = union { byte: u8 };

export fn float(x: *f32) void {
    switch (x.*) {
        else => {},
    }
}

export fn slice(x: *[]u8) void {
    switch (x.*) {
        else => {},
    }
}

export fn structure(x: *Point) void {
    switch (x.*) {
        else => {},
    }
}

export fn untagged(x: *Bare) void {
    switch (x.*) {
        else => {},
    }
}

export fn optional(x: *?u8) void {
    switch (x.*) {
        else => {},
    }
}

export fn errorUnion(x: *anyerror!u8) void {
    switch (x.*) {
        else => {},
    }
}

export fn undefinedOperand() void {
    switch (@as(u8, undefined)) {
        else => {},
    }
}

// error
//
// :5:14: error: switch on type 'f32'
// :11:14: error: switch on type '[]u8'
// :17:14: error: switch on non-packed struct
// :1:15: note: struct declared here
// :23:14: error: switch on union with no attached enum
// :2:14: note: consider 'union(enum)' here
// :29:14: error: switch on optional type '?u8'
// :29:14: note: consider using '.?', 'orelse', or 'if'
// :35:14: error: switch on error union type 'anyerror!u8'
// :35:14: note: consider using 'try', 'catch', or 'if'
// :41:5: error: use of undefined value here causes illegal behavior
