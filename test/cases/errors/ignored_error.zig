export fn entry() void {
    error.A;
}

// error
//
// :2:5: error: error set of type 'error{A}' is ignored
