export fn entry() void {
    _ = asm (""
        : [x] "=r" (-> type),
    );
}

// error
//
// :3:12: error: invalid inline assembly output type 'type'
