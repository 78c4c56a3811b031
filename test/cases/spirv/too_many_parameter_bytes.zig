export fn k(out: *u32, table: extern struct { words: [63]u32 }) callconv(.kernel) void {
    out.* = table.words[62];
}

// error
// target=spirv64-vulkan
//
// :1:8: error: kernel's parameters take 260 bytes, but Vulkan allows 256
// :1:8: note: pass a pointer to a buffer that holds them
