comptime {
    comptime var a, var b = .{ 1, 2 };
    a += 1;
    b += 1;
}

// error
// command=ast-check
//
// :2:5: error: redundant comptime keyword in already comptime scope
