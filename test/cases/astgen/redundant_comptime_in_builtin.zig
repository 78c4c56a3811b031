fn f() void {
    _ = @sizeOf(comptime u8);
}

// error
// command=ast-check
//
// :2:17: error: redundant comptime keyword in already comptime scope
