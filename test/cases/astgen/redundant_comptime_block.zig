comptime {
    comptime {}
}

// error
// command=ast-check
//
// :2:5: error: redundant comptime keyword in already comptime scope
