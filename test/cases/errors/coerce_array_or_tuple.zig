const Fixed = struct { comptime u8 = 1, u8 };

export fn otherLength(from: *const [3]u8) void {
    _ = @as([2]u8, from.*);
}

export fn otherElement(from: *const [2]u16) void {
    _ = @as([2]u8, from.*);
}

export fn gainsSentinel(from: *const [2]u8) void {
    _ = @as([2:0]u8, from.*);
}

export fn otherSentinel(from: *const [2:1]u8) void {
    _ = @as([2:0]u8, from.*);
}

export fn innerSentinel(from: *const [2][2:0]u8) void {
    _ = @as([2][2]u8, from.*);
}

export fn arrayBehindPointer(from: *const *[3]u8) void {
    _ = @as(*[2]u8, from.*);
}

export fn narrowerLanes(from: *const @Vector(2, u16)) void {
    _ = @as(@Vector(2, u8), from.*);
}

export fn vectorBehindPointer(from: *const *@Vector(4, u8)) void {
    _ = @as(*@Vector(2, u8), from.*);
}

export fn lanesBehindPointer(from: *const *@Vector(2, i8)) void {
    _ = @as(*@Vector(2, u8), from.*);
}

export fn tupleOfOtherLength(from: *const struct { u8, u8 }) void {
    _ = @as([3]u8, from.*);
}

export fn runtimeComptimeField(from: *const struct { u8, u8 }) void {
    _ = @as(Fixed, from.*);
}

export fn otherComptimeField() void {
    _ = @as(Fixed, @as(struct { u8, u8 }, .{ 2, 2 }));
}

// error
//
// :4:24: error: expected type '[2]u8', found '[3]u8'
// :4:24: note: destination has length 2
// :4:24: note: source has length 3
// :8:24: error: expected type '[2]u8', found '[2]u16'
// :8:24: note: array element type 'u16' cannot cast into array element type 'u8'
// :8:24: note: unsigned 8-bit int cannot represent all possible unsigned 16-bit values
// :12:26: error: expected type '[2:0]u8', found '[2]u8'
// :12:26: note: destination array requires '0' sentinel
// :16:26: error: expected type '[2:0]u8', found '[2:1]u8'
// :16:26: note: array sentinel '1' cannot cast into array sentinel '0'
// :20:27: error: expected type '[2][2]u8', found '[2][2:0]u8'
// :20:27: note: array element type '[2:0]u8' cannot cast into array element type '[2]u8'
// :20:27: note: source array cannot be guaranteed to maintain '0' sentinel
// :24:25: error: expected type '*[2]u8', found '*[3]u8'
// :24:25: note: pointer type child '[3]u8' cannot cast into pointer type child '[2]u8'
// :24:25: note: array of length 3 cannot cast into an array of length 2
// :28:33: error: expected type 'u8', found 'u16'
// :28:33: note: unsigned 8-bit int cannot represent all possible unsigned 16-bit values
// :32:34: error: expected type '*@Vector(2, u8)', found '*@Vector(4, u8)'
// :32:34: note: pointer type child '@Vector(4, u8)' cannot cast into pointer type child '@Vector(2, u8)'
// :32:34: note: vector of length 4 cannot cast into a vector of length 2
// :36:34: error: expected type '*@Vector(2, u8)', found '*@Vector(2, i8)'
// :36:34: note: pointer type child '@Vector(2, i8)' cannot cast into pointer type child '@Vector(2, u8)'
// :36:34: note: vector element type 'i8' cannot cast into vector element type 'u8'
// :36:34: note: unsigned 8-bit int cannot represent all possible signed 8-bit values
// :40:24: error: expected type '[3]u8', found 'struct { u8, u8 }'
// :40:24: note: destination has length 3
// :40:24: note: source has length 2
// :44:24: error: unable to resolve comptime value
// :44:24: note: value stored to a comptime field must be comptime-known
// :48:20: error: value stored in comptime field does not match the default value of the field
