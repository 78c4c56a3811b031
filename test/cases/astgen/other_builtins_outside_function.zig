comptime {
    @breakpoint();
}
comptime {
    _ = @frame();
}
comptime {
    _ = @errorReturnTrace();
}
comptime {
    @disableIntrinsics();
}
comptime {
    @disableInstrumentation();
}
comptime {
    @setRuntimeSafety(true);
    @trap();
}
comptime {
    @branchHint(.cold);
}

// error
// command=ast-check
//
// :2:5: error: '@breakpoint' outside function scope
// :11:5: error: '@disableIntrinsics' outside function scope
// :14:5: error: '@disableInstrumentation' outside function scope
// :21:5: error: '@branchHint' outside function scope
