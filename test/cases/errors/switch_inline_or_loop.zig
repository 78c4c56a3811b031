const Open = enum(u8) { none, _ };

export fn everyError(x: *anyerror) void {
    switch (x.*) {
        inline else => {},
    }
}

export fn everyUnnamedTag(x: *Open) void {
    switch (x.*) {
        inline else => {},
    }
}

export fn tooManyCopies(x: *u16) void {
    switch (x.*) {
        inline else => {},
    }
}

export fn comptimeOnlyLoop() void {
    state: switch (u8) {
        u8 => continue :state u16,
        else => {},
    }
}

export fn endlessLoop() void {
    comptime state: switch (0) {
        else => continue :state 1,
    };
}

export fn continueWithConstant(x: *u8) void {
    state: switch (x.*) {
        0 => |*value| {
            value.* = 1;
            continue :state 2;
        },
        else => {},
    }
}

// error
//
// :5:21: error: cannot enumerate values of type 'anyerror' for 'inline else'
// :11:21: error: cannot enumerate values of type 'switch_inline_or_loop.Open' for 'inline else'
// :1:14: note: enum declared here
// :17:21: error: evaluation exceeded 1000 backwards branches
// :17:21: note: use @setEvalBranchQuota() to raise the branch limit from 1000
// :22:20: error: operand of switch loop has comptime-only type 'type'
// :22:20: note: switch loops are evaluated at runtime outside of comptime scopes
// :22:20: note: types are not available at runtime
// :29:21: error: evaluation exceeded 1000 backwards branches
// :29:21: note: use @setEvalBranchQuota() to raise the branch limit from 1000
// :38:29: error: expected type '*u8', found '*const u8'
// :38:29: note: cast discards const qualifier
