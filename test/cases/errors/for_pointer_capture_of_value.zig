export fn entry() void {
    for ("ab".*) |*p| _ = p;
}

// error
//
// :2:20: error: pointer capture of non pointer type '[2:0]u8'
// :2:14: note: consider using '&' here
