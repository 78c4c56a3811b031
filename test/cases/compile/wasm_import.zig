extern "env" fn log(n: u32) void;

export fn add(a: u32, b: u32) u32 {
    log(a);
    return a +% b;
}

// compile
// target=wasm32-freestanding
// mode=debug,small
