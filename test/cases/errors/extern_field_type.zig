const S = extern struct {
    a: u3,
};

comptime {
    _ = @sizeOf(S);
}

// error
//
// :2:8: error: extern structs cannot contain fields of type 'u3'
// :2:8: note: only integers with 0 or power of two bits are extern compatible
