comptime {
    _ = *addrspace(.shared) u8;
}

// error
//
// :2:21: error: pointers with address space 'shared' are not supported on x86_64
