fn f() void {
    _ = asm (""
        : [a] "=r" (-> u8),
          [b] "=r" (-> u8),
    );
}

// error
// command=ast-check
//
// :4:12: error: inline assembly allows up to one output value
