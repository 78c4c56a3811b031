const Point = struct { x: u32, y: u8 = 1, comptime kind: u8 = 3 };

fn runtime(comptime T: type) T {
    var value: T = undefined;
    _ = &value;
    return value;
}

export fn ofStruct() void {
    _ = Point{ 1, 2 };
}

export fn ofSlice() void {
    _ = []u8{1};
}

export fn tooShort() void {
    _ = [2]u8{1};
}

export fn tooShortInPlace() void {
    var pair: [2]u8 = .{1};
    _ = &pair;
}

export fn emptyVector() void {
    _ = @Vector(2, u8){};
}

export fn shortTuple() void {
    const pair: struct { u8, u8 } = .{1};
    _ = pair;
}

export fn longTuple() void {
    _ = struct { u8, u8 }{ 1, 2, 3 };
}

export fn splatOfInteger() void {
    const n: u8 = @splat(1);
    _ = n;
}

export fn concatenateInteger() void {
    _ = 1 ++ "a";
}

export fn concatenateRuntimeSlice() void {
    _ = "a" ++ runtime([]u8);
}

export fn concatenateUnrelated() void {
    _ = "a" ++ [_]bool{true};
}

// error
//
// :10:9: error: type 'array_literals.Point' does not support array initialization syntax
// :14:9: error: type '[]u8' does not support array initialization syntax
// :14:9: note: inferred array length is specified with an underscore: '[_]u8'
// :18:14: error: expected 2 array elements; found 1
// :22:24: error: expected 2 array elements; found 1
// :27:23: error: expected 2 vector elements; found 0
// :31:38: error: missing tuple field with index 1
// :36:26: error: expected at most 2 tuple fields; found 3
// :40:19: error: expected array or vector type, found 'u8'
// :45:9: error: expected indexable; found 'comptime_int'
// :49:23: error: unable to resolve comptime value
// :49:23: note: slice being concatenated must be comptime-known
// :53:13: error: incompatible types: 'u8' and 'bool'
// :53:9: note: type 'u8' here
// :53:23: note: type 'bool' here
