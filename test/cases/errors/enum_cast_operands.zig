const Colour = enum { red, green };
const Word = union { whole: u16, half: u8 };
const Flags = packed struct { low: u4, high: u4 };

export fn intOfInteger(a: u8) void {
    _ = @intFromEnum(a);
}

export fn intOfUntaggedUnion(w: *Word) void {
    _ = @intFromEnum(w.*);
}

export fn backingOfInteger(a: u8) void {
    _ = @backingInt(a);
}

export fn backingOfUntaggedUnion(w: *Word) void {
    _ = @backingInt(w.*);
}

export fn backingOfInferredStruct(f: *Flags) void {
    _ = @backingInt(f.*);
}

export fn integerFromBacking() void {
    _ = @as(u8, @fromBackingInt(1));
}

export fn unionFromBacking() void {
    _ = @as(Word, @fromBackingInt(1));
}

export fn inferredStructFromBacking() void {
    _ = @as(Flags, @fromBackingInt(1));
}

export fn integerFromInt() void {
    _ = @as(u8, @enumFromInt(1));
}

export fn enumFromFloat() void {
    _ = @as(Colour, @enumFromInt(1.0));
}

export fn nameOfInteger(a: u8) void {
    _ = @tagName(a);
}

export fn nameOfUntaggedUnion(w: *Word) void {
    _ = @tagName(w.*);
}

// error
//
// :6:22: error: expected enum or tagged union, found 'u8'
// :10:23: error: untagged union 'enum_cast_operands.Word' cannot be converted to integer
// :2:14: note: union declared here
// :14:21: error: expected enum, tagged union, packed union or packed struct, found 'u8'
// :18:22: error: non-packed union 'enum_cast_operands.Word' does not have a backing integer
// :18:22: note: untagged union 'enum_cast_operands.Word' does not have an enum tag with a backing integer
// :2:14: note: union declared here
// :22:22: error: @backingInt is ambiguous for type 'enum_cast_operands.Flags'
// :3:22: note: backing integer type of struct is inferred
// :3:22: note: consider explicitly specifying the backing integer type
// :26:17: error: expected enum, packed union or packed struct, found 'u8'
// :30:19: error: non-packed union 'enum_cast_operands.Word' does not have a backing integer
// :2:14: note: union declared here
// :34:20: error: @fromBackingInt is ambiguous for type 'enum_cast_operands.Flags'
// :3:22: note: backing integer type of struct is inferred
// :3:22: note: consider explicitly specifying the backing integer type
// :38:17: error: expected enum, found 'u8'
// :42:34: error: expected integer type, found 'comptime_float'
// :46:18: error: expected enum or union; found 'u8'
// :50:9: error: union 'enum_cast_operands.Word' is untagged
// :2:14: note: union declared here
