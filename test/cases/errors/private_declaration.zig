comptime {
    _ = @import("support/private.zig").secret;
}

// error
//
// :2:39: error: 'secret' is not marked 'pub'
// private.zig:1:1: note: declared here
