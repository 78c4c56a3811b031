const convention: @import("std").lang.CallingConvention = .@"inline";

noinline fn torn() callconv(convention) void {}

export fn entry() void {
    torn();
}

// error
//
// :3:29: error: 'noinline' function cannot have calling convention 'inline'
