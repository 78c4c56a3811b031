export fn entry() void {
    _ = @TypeOf(return);
}

// error
//
// :2:9: error: unreachable code
// :2:17: note: control flow is diverted here
