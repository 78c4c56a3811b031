var bytes: [4]u8 = undefined;
const digits = [4]u8{ 1, 2, 3, 4 };

export fn toConstant() void {
    @memcpy(&digits, &bytes);
}

export fn noLength(to: [*]u8, from: [*]u8) void {
    @memcpy(to, from);
}

export fn twoLengths() void {
    @memmove(bytes[0..2], &digits);
}

export fn singleItem(to: *u32) void {
    @memcpy(to, &digits);
}

export fn otherElement(to: *[4]u16) void {
    @memcpy(to, &digits);
}

export fn overlap() void {
    @memcpy(bytes[0..2], bytes[1..3]);
}

// error
//
// :5:13: error: cannot copy to constant pointer
// :9:5: error: unknown copy length
// :9:13: note: destination type '[*]u8' provides no length
// :9:17: note: source type '[*]u8' provides no length
// :13:5: error: non-matching copy lengths
// :13:19: note: length 2 here
// :13:27: note: length 4 here
// :17:13: error: type '*u32' is not an indexable pointer
// :17:13: note: operand must be a slice, a many pointer or a pointer to an array
// :21:5: error: pointer element type 'u8' cannot coerce into element type 'u16'
// :25:5: error: '@memcpy' arguments alias
