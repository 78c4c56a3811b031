export fn entry() void {
    _ = error.A;
}

// error
//
// :2:9: error: error set is discarded
