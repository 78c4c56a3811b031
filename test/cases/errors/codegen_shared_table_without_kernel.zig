var even: u32 addrspace(.shared) = undefined;
var odd: u32 addrspace(.shared) = undefined;

export fn stages() *const [2]*addrspace(.shared) u32 {
    return &.{ &even, &odd };
}

// error
// target=nvptx64-cuda,amdgcn-amdhsa
// flags=-femit-asm=/dev/null
//
// :4:8: error: only a kernel can set up a constant that holds the address of shared memory
