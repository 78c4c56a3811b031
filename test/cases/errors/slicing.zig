const Point = struct { x: u32, y: u8 = 1, comptime kind: u8 = 3 };

fn runtime(comptime T: type) T {
    var value: T = undefined;
    _ = &value;
    return value;
}

export fn ofInteger() void {
    _ = runtime(u8)[0..1];
}

export fn singleItemWithoutEnd() void {
    _ = runtime(*u8)[0..];
}

export fn singleItemTooLong() void {
    _ = runtime(*u8)[0..2];
}

export fn singleItemTooFar() void {
    _ = runtime(*u8)[2..2];
}

export fn singleItemAtRuntime() void {
    _ = runtime(*u8)[0..runtime(usize)];
}

export fn pastArray() void {
    _ = runtime(*[2]u8)[0..3];
}

export fn pastSentinel() void {
    _ = runtime(*[2:0]u8)[0..4];
}

export fn pastArrayByLength() void {
    _ = runtime(*[2]u8)[1..][0..2];
}

export fn pastSlice() void {
    const text: []const u8 = "ab";
    _ = text[0..3];
}

export fn backwards() void {
    _ = runtime(*[2]u8)[2..1];
}

export fn wrongSentinel() void {
    _ = "ab"[0..1 :0];
}

export fn sentinelOutsideObject() void {
    const array = [2]u8{ 1, 2 };
    _ = array[0..2 :0];
}

export fn sentinelOfStruct() void {
    _ = runtime([]Point)[0..1 :.{ .x = 1 }];
}

export fn addSentinelToManyPointer() void {
    _ = runtime([*]u8)[1.. :0];
}

export fn changeSentinelOfManyPointer() void {
    _ = runtime([*:1]u8)[1.. :0];
}

export fn nullPointer() void {
    const p: [*c]u8 = null;
    _ = p[0..1];
}

export fn undefinedPointer() void {
    const p: [*]u8 = undefined;
    _ = p[0..1];
}

export fn undefinedSlice() void {
    const s: []u8 = undefined;
    _ = s[0..0];
}

// error
//
// :10:20: error: slice of non-array type 'u8'
// :14:21: error: slice of single-item pointer must be bounded
// :18:25: error: slice of single-item pointer must have bounds [0..0], [0..1], or [1..1]
// :18:25: note: expected '1', found '2'
// :22:25: error: end index 2 out of bounds for slice of single-item pointer
// :26:32: error: unable to resolve comptime value
// :26:32: note: slice of single-item pointer must have comptime-known bounds
// :30:28: error: end index 3 out of bounds for array of length 2
// :34:30: error: end index 4 out of bounds for array of length 2 +1 (sentinel)
// :38:33: error: end index 3 out of bounds for array of length 2
// :43:17: error: end index 3 out of bounds for slice of length 2
// :47:25: error: start index 2 is larger than end index 1
// :51:13: error: value in memory does not match slice sentinel
// :51:13: note: expected '0', found '98'
// :56:18: error: slice end index 2 exceeds bounds of containing decl of type '[2]u8'
// :60:33: error: non-scalar sentinel type 'slicing.Point'
// :1:15: note: struct declared here
// :64:29: error: sentinel-terminated slicing of many-item pointer must match existing sentinel
// :64:16: note: type '[*]u8' does not have a sentinel
// :64:23: note: use @ptrCast to cast pointer sentinel
// :68:31: error: sentinel-terminated slicing of many-item pointer must match existing sentinel
// :68:31: note: expected sentinel '1', found '0'
// :68:25: note: use @ptrCast to cast pointer sentinel
// :73:10: error: slice of null pointer
// :78:10: error: non-zero length slice of undefined pointer
// :83:10: error: slice of undefined
