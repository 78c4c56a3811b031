const a = @workItemId(0);

// error
// command=ast-check
//
// :1:11: error: '@workItemId' outside function scope
