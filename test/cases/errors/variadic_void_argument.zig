extern fn f(u8, ...) void;

export fn entry() void {
    f(1, {});
}

// error
//
// :4:10: error: cannot pass 'void' to variadic function
// :4:10: note: 'void' is a zero bit type
