fn step(words: [8]u32) u32 {
    return @call(.always_tail, step, .{@as([8]u32, @splat(words[1]))});
}

export fn f(n: u32) u32 {
    return step(@splat(n));
}

// error
// flags=-femit-asm=/dev/null
// target=x86_64-linux
//
// :2:12: error: a tail call cannot pass a new value of type '[8]u32', which travels in memory
