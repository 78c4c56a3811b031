const Pair = extern struct { a: u8, b: u8 };
const Colour = enum { red, green };

export fn fromLiteral() void {
    _ = @as(u8, @bitCast(1));
}

export fn fromExternStruct(p: *Pair) void {
    _ = @as(u16, @bitCast(p.*));
}

export fn toInferredEnum(a: *u1) void {
    _ = @as(Colour, @bitCast(a.*));
}

export fn fromPointer(p: *u8) void {
    _ = @as(u64, @bitCast(p));
}

export fn toPointer(a: u64) void {
    _ = @as(*u8, @bitCast(a));
}

export fn betweenPointers(p: *u8) void {
    _ = @as(*i8, @bitCast(p));
}

export fn differentSizes(a: u16) void {
    _ = @as([3]u5, @bitCast(a));
}

// error
//
// :5:26: error: cannot @bitCast from 'comptime_int'
// :9:28: error: cannot @bitCast from 'bit_cast_types.Pair'
// :1:21: note: struct declared here
// :13:21: error: cannot @bitCast to 'bit_cast_types.Colour'
// :2:16: note: enum declared here
// :17:27: error: cannot @bitCast from '*u8'
// :17:27: note: use @intFromPtr to cast to 'u64'
// :21:18: error: cannot @bitCast to '*u8'
// :21:18: note: use @ptrFromInt to cast from 'u64'
// :25:18: error: cannot @bitCast to '*i8'
// :25:18: note: use @ptrCast to cast from '*u8'
// :29:20: error: @bitCast size mismatch: destination type '[3]u5' has 15 bits but source type 'u16' has 16 bits
