fn isEven(n: u32) bool {
    return n == 0 or isOdd(n - 1);
}

fn isOdd(n: u32) bool {
    return n != 0 and isEven(n - 1);
}

export fn k(n: u32, out: *bool) callconv(.kernel) void {
    out.* = isEven(n);
}

// error
// target=spirv64-vulkan,spirv64-opencl
//
// :1:1: error: function 'recursion.isEven' is recursive, and SPIR-V has no recursion
// :2:27: note: 'recursion.isEven' calls 'recursion.isOdd' here
// :6:29: note: 'recursion.isOdd' calls 'recursion.isEven' here
