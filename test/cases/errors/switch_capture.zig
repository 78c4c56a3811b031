const Value = union(enum) { byte: u8, word: u16, flag: bool };
const Bits = packed union { byte: u8 };

export fn tagOfInteger(x: *u8) void {
    switch (x.*) {
        else => |value, tag| _ = .{ value, tag },
    }
}

export fn tagOfPackedUnion(x: *Bits) void {
    switch (x.*) {
        else => |value, tag| _ = .{ value, tag },
    }
}

export fn errorByPointer(x: *anyerror) void {
    switch (x.*) {
        else => |*err| _ = err,
    }
}

export fn unrelatedFields(x: *Value) void {
    switch (x.*) {
        .byte, .flag => |value| _ = value,
        else => {},
    }
}

export fn widensByPointer(x: *Value) void {
    switch (x.*) {
        .byte, .word => |*value| _ = value,
        else => {},
    }
}

// error
//
// :6:25: error: cannot capture tag of non-union type 'u8'
// :12:25: error: cannot capture tag of packed union
// :2:21: note: union declared here
// :2:21: note: consider using a tagged union
// :18:19: error: error set cannot be captured by reference
// :24:26: error: capture group with incompatible types
// :24:26: note: incompatible types: 'u8' and 'bool'
// :24:10: note: type 'u8' here
// :24:17: note: type 'bool' here
// :31:27: error: capture group with incompatible types
// :31:27: note: incompatible types: '*u8' and '*u16'
// :31:10: note: type '*u8' here
// :31:17: note: type '*u16' here
// :31:27: note: this coercion is only possible when capturing by value
