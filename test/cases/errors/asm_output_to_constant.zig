export fn entry() void {
    const x: u8 = 1;
    asm volatile (""
        : [x] "=r" (x),
    );
}

// error
//
// :4:12: error: asm cannot output to const 'x'
