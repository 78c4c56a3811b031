const Point = struct { x: u32, y: u8 = 1, comptime kind: u8 = 3 };
const Color = enum { red, green };
var counter: u8 = 0;

export fn signedWithoutBits() void {
    _ = @Int(.signed, 0);
}

export fn vectorOfSlices() void {
    _ = @Vector(2, []u8);
}

export fn tupleOfUndefined() void {
    _ = @Tuple(&.{undefined});
}

export fn singlePointerWithSentinel() void {
    _ = @Pointer(.one, .{}, u8, 0);
}

export fn pointerWithOddAlignment() void {
    _ = @Pointer(.one, .{ .@"align" = 3 }, u8, null);
}

export fn backingOfPlainStruct() void {
    _ = @Struct(.auto, u8, &.{}, &.{}, &.{});
}

export fn duplicateField() void {
    _ = @sizeOf(@Struct(.auto, null, &.{ "a", "a" }, &.{ u8, u8 }, &@splat(.{})));
}

export fn comptimeFieldWithoutValue() void {
    _ = @Struct(.auto, null, &.{"a"}, &.{u8}, &.{.{ .@"comptime" = true }});
}

export fn comptimeFieldInExternStruct() void {
    _ = @Struct(.@"extern", null, &.{"a"}, &.{u8}, &.{.{ .@"comptime" = true, .default_value_ptr = &@as(u8, 1) }});
}

export fn alignedPackedField() void {
    _ = @Struct(.@"packed", null, &.{"a"}, &.{u8}, &.{.{ .@"align" = 1 }});
}

export fn defaultInGlobalVariable() void {
    _ = @Struct(.auto, null, &.{"a"}, &.{u8}, &.{.{ .default_value_ptr = &counter }});
}

export fn defaultPointsToComptimeVariable() void {
    comptime var n: u8 = 1;
    const p = &n;
    _ = @Struct(.auto, null, &.{"a"}, &.{*u8}, &.{.{ .default_value_ptr = @ptrCast(&p) }});
}

export fn tagOfExternUnion() void {
    _ = @Union(.@"extern", Color, &.{"a"}, &.{u8}, &.{.{}});
}

// error
//
// :6:23: error: signed integer cannot have bit width 0
// :10:20: error: expected integer, float, bool, or pointer for the vector element type; found '[]u8'
// :14:16: error: use of undefined value here causes illegal behavior
// :18:33: error: sentinels are only allowed on slices and unknown-length pointers
// :22:25: error: alignment value '3' is not a power of two
// :26:24: error: non-packed struct does not support backing integer type
// :30:38: error: duplicate struct field 'a' at index '1'
// :30:38: note: previous field at index '0'
// :34:47: error: comptime field without default initialization value
// :38:52: error: extern struct fields cannot be marked comptime
// :42:52: error: packed struct fields cannot be aligned
// :46:47: error: unable to resolve comptime value
// :46:47: note: struct field default value must be comptime-known
// :52:48: error: field default value contains reference to comptime var
// :50:14: note: 'a' points to comptime var declared here
// :56:28: error: extern union does not support enum tag type
