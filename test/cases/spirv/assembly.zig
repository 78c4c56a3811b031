export fn unknown() callconv(.kernel) void {
    asm volatile ("OpNop");
}

export fn varying(scope: u32) callconv(.kernel) void {
    asm volatile ("OpMemoryBarrier %scope 264"
        :
        : [scope] "" (scope),
    );
}

export fn short() callconv(.kernel) void {
    asm volatile ("OpControlBarrier 2 2");
}

// error
// target=spirv64-vulkan,spirv64-opencl
//
// :2:5: error: SPIR-V instruction 'OpNop' is not supported; assembly can make barriers and scalar specialisation constants
// :6:5: error: operand '%scope' must be a comptime-known number
// :13:5: error: 'OpControlBarrier' takes 3 operands, found 2
