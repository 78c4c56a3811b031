comptime {
    _ = *align(1:6:1) u3;
}

// error
//
// :2:18: error: packed type 'u3' at bit offset 6 ends 1 bits after the end of a 1 byte host integer
