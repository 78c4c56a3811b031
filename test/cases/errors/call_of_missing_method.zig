export fn entry() void {
    "a".m();
}

// error
//
// :2:9: error: no field or member function named 'm' in '[1:0]u8'
