fn f() void {
    {
        @branchHint(.cold);
    }
}

// error
// command=ast-check
//
// :3:9: error: '@branchHint' must appear as the first statement in a function or conditional branch
