export fn entry() callconv(.kernel) u32 {
    return 1;
}

// error
// target=amdgcn-amdhsa,nvptx64-cuda
//
// :1:37: error: a kernel must return 'void', not 'u32'
