export fn entry() void {
    _ = @extern(*u3, .{ .name = "y4" });
}

// error
//
// :2:17: error: extern symbol cannot have type '*u3'
// :2:17: note: pointer element type 'u3' is not extern compatible
// :2:17: note: only integers with 0 or power of two bits are extern compatible
