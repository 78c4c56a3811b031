comptime {
    _ = *noreturn;
}

// error
//
// :2:10: error: pointer to noreturn not allowed
