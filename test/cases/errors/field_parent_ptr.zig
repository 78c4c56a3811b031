const Node = struct { wide: u32, narrow: u8, comptime known: u8 = 1 };
var node: Node = undefined;
var alone: u32 = 0;

comptime {
    _ = @as(*Node, @fieldParentPtr("wide", &alone));
}

comptime {
    _ = @as(*Node, @fieldParentPtr("absent", &node.wide));
}

comptime {
    _ = @as(*Node, @fieldParentPtr("narrow", &node.narrow));
}

comptime {
    _ = @as(*Node, @fieldParentPtr("known", &node.known));
}

comptime {
    _ = @as(*u8, @fieldParentPtr("narrow", &node.narrow));
}

comptime {
    _ = @as([*]Node, @fieldParentPtr("wide", &node.wide));
}

comptime {
    _ = @as(*Node, @fieldParentPtr("wide", @as(*const u32, &node.wide)));
}

// error
//
// :6:44: error: pointer value not based on parent struct
// :10:36: error: no field named 'absent' in struct 'field_parent_ptr.Node'
// :1:14: note: struct declared here
// :14:20: error: @fieldParentPtr increases pointer alignment
// :14:20: note: parent pointer type '*field_parent_ptr.Node' has alignment '4'
// :14:46: note: field 'narrow' limits alignment to '1'
// :14:20: note: use @alignCast to assert pointer alignment
// :18:36: error: cannot get @fieldParentPtr of a comptime field
// :22:18: error: expected pointer to struct or union type, found '*u8'
// :26:22: error: expected single pointer type, found '[*]field_parent_ptr.Node'
// :30:20: error: @fieldParentPtr discards const qualifier
// :30:20: note: use @constCast to discard const qualifier
