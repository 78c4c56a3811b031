var count: usize = 1;

fn current() usize {
    return count;
}

export fn dropped(byte: u8) void {
    _ = comptime byte;
}

export var bytes: [current()]u8 = undefined;

// error
//
// :4:12: error: unable to resolve comptime value
// :4:12: note: initializer of container-level variable must be comptime-known
// :11:27: note: called at comptime here
// :8:18: error: unable to resolve comptime value
// :8:18: note: 'comptime' keyword forces comptime evaluation
