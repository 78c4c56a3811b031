const std = @import("std");

export fn narrow(bytes: *[3]u8, flag: bool, small: i5) callconv(.kernel) void {
    std.mem.doNotOptimizeAway(bytes.*);
    std.mem.doNotOptimizeAway(flag);
    bytes[0] = asm ("v_mov_b32 %[out], %[in]"
        : [out] "=v" (-> u8),
        : [in] "v" (small),
    );
    var kept = bytes[1];
    asm volatile (""
        : [kept] "+v" (kept),
    );
    bytes[2] = kept;
}

// compile
// target=amdgcn-amdhsa:gfx90a,amdgcn-amdhsa:gfx1030
// mode=debug,fast
