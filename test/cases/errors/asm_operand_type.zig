export fn output() void {
    _ = asm (""
        : [bytes] "=r" (-> []u8),
    );
}

export fn input() void {
    asm volatile (""
        :
        : [operand] "r" (u8),
    );
}

// error
//
// :3:12: error: invalid inline assembly output type '[]u8'
// :3:12: note: consider separate outputs for 'ptr' and 'len'
// :10:12: error: cannot pass 'type' to assembly
