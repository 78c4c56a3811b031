var own: u32 addrspace(.private) = 0;
var table: [1]*addrspace(.private) u32 = .{&own};

export fn k(out: *u32) callconv(.kernel) void {
    out.* = table[out.*].*;
}

// error
// target=spirv64-vulkan
//
// :1:1: error: each item has its own copy of this variable, so no constant can hold its address
