fn f() void {
    var a: u8 addrspace(.generic) = 1;
    a += 1;
}

// error
// command=ast-check
//
// :2:26: error: cannot set address space of local variable 'a'
