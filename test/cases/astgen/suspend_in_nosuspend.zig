fn f() void {
    nosuspend {
        suspend {}
    }
}

// error
// command=ast-check
//
// :3:9: error: suspend inside nosuspend block
// :2:5: note: nosuspend block here
