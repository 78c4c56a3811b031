const Node = struct { bytes: [3]u8, next: *const Node };

var counter: u8 = 0;
var head: *const Node = undefined;

comptime {
    _ = counter;
    _ = head.next.bytes[1];
    if (head.next.bytes.len != 3) @compileError("wrong length");
}

export fn scratchSize(node: *const Node) usize {
    const scratch: [node.next.bytes.len]u8 = undefined;
    return scratch.len;
}

// compile
