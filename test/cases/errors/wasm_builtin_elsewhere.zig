export fn entry() void {
    _ = @wasmMemorySize(0);
}

// error
//
// :2:9: error: builtin @wasmMemorySize is available when targeting WebAssembly; targeted CPU architecture is x86_64
