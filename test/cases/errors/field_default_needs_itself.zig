const S = struct {
    a: u8 = (S{}).a,
};

comptime {
    _ = S{};
}

// error
//
// :2:15: error: default field values of 'field_default_needs_itself.S' depend on themselves for initialization here
