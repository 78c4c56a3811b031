export fn entry() void {
    _ = @workItemId(0);
}

// error
//
// :2:9: error: builtin only available on GPU targets; targeted architecture is x86_64
