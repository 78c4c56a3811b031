export fn entry() void {
    _ = @embedFile("../../x");
}

// error
//
// :2:20: error: embed of file outside module path
