comptime {
    _ = u8!u8;
}

// error
//
// :2:9: error: expected error set type, found 'u8'
