const Point = struct { x: u32, y: u8 = 1, comptime kind: u8 = 3 };

fn runtime(comptime T: type) T {
    var value: T = undefined;
    _ = &value;
    return value;
}

export fn ofInteger() void {
    _ = runtime(u8)[0];
}

export fn ofPointerToStruct() void {
    _ = runtime(*Point)[0];
}

export fn pastArray() void {
    _ = runtime([2]u8)[2];
}

export fn pastSentinel() void {
    _ = runtime([2:0]u8)[3];
}

export fn pastVector() void {
    _ = runtime(@Vector(2, u8))[2];
}

export fn pastSlice() void {
    const text: []const u8 = "ab";
    _ = text[2];
}

export fn pastTuple() void {
    _ = runtime(struct { u8 })[1];
}

export fn emptyArray() void {
    _ = runtime([0]u8)[runtime(usize)];
}

export fn addressInEmptyArray() void {
    _ = &runtime(*[0]u8)[runtime(usize)];
}

export fn emptySlice() void {
    const text: []const u8 = "";
    _ = text[0];
}

export fn emptyTuple() void {
    _ = (.{})[0];
}

export fn vectorAtRuntime() void {
    _ = runtime(@Vector(2, u8))[runtime(usize)];
}

export fn tupleAtRuntime() void {
    _ = runtime(struct { u8 })[runtime(usize)];
}

export fn typesAtRuntime() void {
    const types = [_]type{ u8, u16 };
    _ = types[runtime(usize)];
}

export fn writeComptimeArrayAtRuntime() void {
    comptime var array = [_]u8{ 1, 2 };
    array[runtime(usize)] = 1;
}

export fn undefinedIndex() void {
    _ = runtime([2]u8)[undefined];
}

export fn destructureInteger() void {
    const a, const b = runtime(u8);
    _ = .{ a, b };
}

export fn destructureTooMany() void {
    const a, const b = runtime([3]u8);
    _ = .{ a, b };
}

export fn destructureErrorUnion() void {
    const a, const b = runtime(anyerror![2]u8);
    _ = .{ a, b };
}

// error
//
// :10:20: error: type 'u8' does not support indexing
// :10:20: note: operand must be an array, slice, tuple, or vector
// :14:24: error: type '*indexing.Point' does not support indexing
// :14:24: note: operand must be an array, slice, tuple, or vector
// :18:24: error: index 2 outside array of length 2
// :22:26: error: index 3 outside array of length 2 +1 (sentinel)
// :26:33: error: index 2 outside vector of length 2
// :31:14: error: index 2 outside slice of length 2
// :35:32: error: index '1' out of bounds of tuple 'struct { u8 }'
// :39:23: error: indexing into empty array is not allowed
// :43:25: error: cannot index into empty array
// :48:13: error: indexing into empty slice is not allowed
// :52:14: error: indexing into empty tuple is not allowed
// :56:40: error: vector index not comptime known
// :60:39: error: unable to resolve comptime value
// :60:39: note: tuple field index must be comptime-known
// :65:22: error: values of type 'type' must be comptime-known, but index value is runtime-known
// :65:14: note: types are not available at runtime
// :70:10: error: runtime value contains reference to comptime var
// :69:14: note: 'runtime_value' points to comptime var declared here
// :74:24: error: use of undefined value here causes illegal behavior
// :78:31: error: type 'u8' cannot be destructured
// :78:22: note: result destructured here
// :83:31: error: expected 2 elements for destructure, found 3
// :83:22: note: result destructured here
// :88:31: error: type 'anyerror![2]u8' cannot be destructured
// :88:22: note: result destructured here
// :88:31: note: consider using 'try', 'catch', or 'if'
