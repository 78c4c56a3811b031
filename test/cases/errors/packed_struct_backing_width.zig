const S = packed struct(u8) {
    a: u3,
};

comptime {
    _ = @sizeOf(S);
}

// error
//
// :1:18: error: backing integer bit width does not match total bit width of fields
// :1:25: note: backing integer 'u8' has bit width '8'
// :1:18: note: struct fields have total bit width '3'
