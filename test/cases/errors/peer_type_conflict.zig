const Color = enum { red };
const Shape = enum { round };

export fn mixedSigns(a: *const u8, b: *const i8) void {
    _ = @TypeOf(a.*, b.*);
}

export fn beyondPrecision(a: *const f32, b: *const u32) void {
    _ = @TypeOf(a.*, b.*);
}

export fn floatLiteralAndInt(a: *const u8) void {
    _ = @TypeOf(a.*, 1.5);
}

export fn unrelated(a: *const void, b: *const u8) void {
    _ = @TypeOf(a.*, b.*);
}

export fn twoEnums(a: *const Color, b: *const Shape) void {
    _ = @TypeOf(a.*, b.*);
}

export fn payloads(a: *const ?u8, b: *const ?bool) void {
    _ = @TypeOf(a.*, b.*);
}

export fn arrayLengths(a: *const [2]u8, b: *const [3]u8) void {
    _ = @TypeOf(a.*, b.*);
}

export fn arrayElements(a: *const [2]u8, b: *const [2]u16) void {
    _ = @TypeOf(a.*, b.*);
}

export fn pointees(a: *const *u8, b: *const *u16) void {
    _ = @TypeOf(a.*, b.*);
}

export fn sliceAndMany(a: *const []u8, b: *const [*]u8) void {
    _ = @TypeOf(a.*, b.*);
}

export fn spaces(a: *const *u8, b: *const *addrspace(.gs) u8) void {
    _ = @TypeOf(a.*, b.*);
}

export fn sliceAndCPointer(a: *const []u8, b: *const [*c]u8) void {
    _ = @TypeOf(a.*, b.*);
}

export fn tupleField(a: *const struct { u8, u8 }, b: *const struct { u8, bool }) void {
    _ = @TypeOf(a.*, b.*);
}

// error
//
// :5:9: error: incompatible types: 'u8' and 'i8'
// :5:18: note: type 'u8' here
// :5:23: note: type 'i8' here
// :9:9: error: incompatible types: 'f32' and 'u32'
// :9:18: note: type 'f32' here
// :9:23: note: type 'u32' here
// :13:9: error: incompatible types: 'u8' and 'comptime_float'
// :13:18: note: type 'u8' here
// :13:22: note: type 'comptime_float' here
// :17:9: error: incompatible types: 'void' and 'u8'
// :17:18: note: type 'void' here
// :17:23: note: type 'u8' here
// :21:9: error: incompatible types: 'peer_type_conflict.Color' and 'peer_type_conflict.Shape'
// :21:18: note: type 'peer_type_conflict.Color' here
// :21:23: note: type 'peer_type_conflict.Shape' here
// :25:9: error: incompatible types: '?u8' and '?bool'
// :25:18: note: type '?u8' here
// :25:23: note: type '?bool' here
// :29:9: error: incompatible types: '[2]u8' and '[3]u8'
// :29:18: note: type '[2]u8' here
// :29:23: note: type '[3]u8' here
// :33:9: error: incompatible types: '[2]u8' and '[2]u16'
// :33:18: note: type '[2]u8' here
// :33:23: note: type '[2]u16' here
// :37:9: error: incompatible types: '*u8' and '*u16'
// :37:18: note: type '*u8' here
// :37:23: note: type '*u16' here
// :41:9: error: incompatible types: '[]u8' and '[*]u8'
// :41:18: note: type '[]u8' here
// :41:23: note: type '[*]u8' here
// :45:9: error: incompatible types: '*u8' and '*addrspace(.gs) u8'
// :45:18: note: type '*u8' here
// :45:23: note: type '*addrspace(.gs) u8' here
// :49:9: error: incompatible types: '[]u8' and '[*c]u8'
// :49:18: note: type '[]u8' here
// :49:23: note: type '[*c]u8' here
// :53:9: error: struct field '1' has conflicting types
// :53:9: note: incompatible types: 'u8' and 'bool'
// :53:18: note: type 'u8' here
// :53:23: note: type 'bool' here
