fn f() void {
    f();
    @branchHint(.cold);
}

// error
// command=ast-check
//
// :3:5: error: '@branchHint' must appear as the first statement in a function or conditional branch
