var count: usize = 1;

fn current() usize {
    return count;
}

export var bytes: [current()]u8 = undefined;

// error
//
// :4:12: error: unable to resolve comptime value
// :4:12: note: initializer of container-level variable must be comptime-known
// :7:27: note: called at comptime here
