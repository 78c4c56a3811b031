fn f(...) callconv(.c) void {
    var l = @cVaStart();
    _ = @cVaArg(&l, []u8);
}

comptime {
    _ = &f;
}

// error
//
// :3:21: error: cannot get '[]u8' from variadic argument
// :3:21: note: slices have no guaranteed in-memory representation
