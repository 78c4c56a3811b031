const Point = struct { x: u32, y: u8 = 1, comptime kind: u8 = 3 };
const Handle = opaque {};
var counter: u8 = 0;

fn runtime(comptime T: type) T {
    var value: T = undefined;
    _ = &value;
    return value;
}

export fn derefInteger() void {
    _ = runtime(u8).*;
}

export fn derefManyPointer() void {
    _ = runtime([*]u8).*;
}

export fn derefRuntimeSlice() void {
    _ = runtime([]u8).*;
}

export fn derefUndefined() void {
    const p: *const u8 = undefined;
    _ = p.*;
}

export fn loadOpaque() void {
    const value = runtime(*Handle).*;
    _ = value;
}

export fn loadType() void {
    const T = runtime(*const type).*;
    _ = T;
}

export fn loadGlobalAtComptime() void {
    comptime {
        const copy = counter;
        _ = copy;
    }
}

export fn storeToConstPointer() void {
    runtime(*const u8).* = 1;
}

export fn storeToLength() void {
    var array = [_]u8{1};
    array.len = 2;
}

export fn storeType() void {
    runtime(*type).* = u8;
}

export fn storeGlobalAtComptime() void {
    comptime {
        counter = 2;
    }
}

export fn storeRuntimeInComptimeVariable() void {
    comptime var n: u8 = 1;
    n = runtime(u8);
}

export fn storeOtherValueInComptimeField() void {
    runtime(*Point).kind = 4;
}

export fn variableOfComptimeInt() void {
    var n = 1;
    _ = &n;
}

// error
//
// :12:20: error: cannot dereference non-pointer type 'u8'
// :16:23: error: index syntax required for unknown-length pointer type '[*]u8'
// :20:22: error: index syntax required to access runtime-known slice
// :25:10: error: cannot dereference undefined value
// :29:35: error: cannot load opaque type 'load_and_store.Handle'
// :2:16: note: opaque declared here
// :34:35: error: cannot load comptime-only type 'type'
// :34:35: note: pointer of type '*const type' is runtime-known
// :40:22: error: unable to resolve comptime value
// :39:14: note: 'comptime' keyword forces comptime evaluation
// :46:23: error: cannot assign to constant
// :51:10: error: cannot assign to constant
// :55:22: error: cannot store comptime-only type 'type' at runtime
// :55:19: note: operation is runtime due to this pointer
// :60:17: error: unable to evaluate comptime expression
// :60:9: note: operation is runtime due to this operand
// :59:14: note: 'comptime' keyword forces comptime evaluation
// :66:5: error: cannot store runtime value in compile time variable
// :70:20: error: value stored in comptime field does not match the default value of the field
// :74:9: error: variable of type 'comptime_int' must be const or comptime
// :74:9: note: to modify this variable at runtime, it must be given an explicit fixed-size number type
