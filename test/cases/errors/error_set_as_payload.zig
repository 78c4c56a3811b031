comptime {
    _ = anyerror!anyerror;
}

// error
//
// :2:18: error: error union with payload of error set type 'anyerror' not allowed
