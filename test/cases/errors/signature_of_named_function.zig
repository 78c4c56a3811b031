const Broken = struct { field: 1 };
fn takesBroken(_: anytype, _: Broken) void {}

fn takesSlice(_: []u8) callconv(.c) void {}

const Callback = struct { call: fn (Callback) void };

comptime {
    _ = takesBroken;
    _ = takesSlice;
}

comptime {
    _ = @as(Callback, undefined);
}

// error
//
// :1:32: error: expected type 'type', found 'comptime_int'
// :4:15: error: parameter of type '[]u8' not allowed in function with calling convention 'x86_64_sysv'
// :4:15: note: slices have no guaranteed in-memory representation
// :6:33: error: type 'signature_of_named_function.Callback' depends on itself here
