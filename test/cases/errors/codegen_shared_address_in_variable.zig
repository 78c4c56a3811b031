var tile: [4]u32 addrspace(.shared) = undefined;
const tiles = [_]*addrspace(.shared) [4]u32{&tile};
var current = &tiles;

export fn k() callconv(.kernel) void {
    current[0][0] = 1;
}

// error
// target=nvptx64-cuda,amdgcn-amdhsa,spirv64-vulkan
// flags=-femit-asm=/dev/null
//
// :3:1: error: memory that outlasts a group cannot start out with the address of its shared memory
