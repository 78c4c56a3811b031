fn f() void {
    suspend {
        suspend {}
    }
}

// error
// command=ast-check
//
// :3:9: error: cannot suspend inside suspend block
// :2:5: note: other suspend block here
