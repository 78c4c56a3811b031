export fn entry() void {
    _ = @embedFile("");
}

// error
//
// :2:20: error: file path name cannot be empty
