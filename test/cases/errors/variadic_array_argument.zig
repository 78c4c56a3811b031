extern fn f(u8, ...) void;

export fn entry() void {
    f(1, "a".*);
}

// error
//
// :4:13: error: arrays must be passed by reference to variadic function
