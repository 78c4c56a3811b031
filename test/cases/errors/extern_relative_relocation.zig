const p = @extern(*u8, .{ .name = "y11", .relocation = .pcrel });

export fn entry() void {
    _ = p;
}

// error
//
// :1:25: error: cannot require a pc-relative relocation to a symbol with default visibility
