const Colour = enum(u8) { red, green };
const Code = enum(u8) { ok, _ };

export fn fromInt() void {
    _ = @as(Colour, @enumFromInt(300));
}

export fn fromBacking() void {
    _ = @as(Colour, @fromBackingInt(2));
}

export fn fromBits() void {
    _ = @as(Colour, @bitCast(@as(u8, 7)));
}

export fn pastTheBackingType() void {
    _ = @as(Code, @enumFromInt(300));
}

export fn nameless() void {
    _ = @tagName(@as(Code, @fromBackingInt(5)));
}

// error
//
// :5:21: error: enum 'enum_cast_unknown_value.Colour' has no tag with value '300'
// :1:16: note: enum declared here
// :9:21: error: enum 'enum_cast_unknown_value.Colour' has no tag with value '2'
// :1:16: note: enum declared here
// :13:21: error: enum 'enum_cast_unknown_value.Colour' has no tag with value '7'
// :1:16: note: enum declared here
// :17:19: error: int value '300' out of range of non-exhaustive enum 'enum_cast_unknown_value.Code'
// :2:14: note: enum declared here
// :21:9: error: no field with value '@fromBackingInt(5)' in enum 'enum_cast_unknown_value.Code'
// :2:14: note: declared here
