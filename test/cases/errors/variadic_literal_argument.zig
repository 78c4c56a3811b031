extern fn f(u8, ...) void;

export fn entry() void {
    f(1, 2);
}

// error
//
// :4:10: error: integer and float literals passed to variadic function must be casted to a fixed-size number type
