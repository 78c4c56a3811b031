const F = fn () addrspace(.generic) void;

// error
// command=ast-check
//
// :1:28: error: function type cannot have an addrspace
