export fn cast(p: *addrspace(.global) u32) void {
    _ = @as(*addrspace(.shared) u32, @addrSpaceCast(p));
}

// error
// target=amdgcn-amdhsa,nvptx64-cuda
//
// :2:38: error: invalid address space cast
// :2:53: note: address space 'global' is not compatible with address space 'shared'
