const O = opaque {
    a: u8,
};

// error
// command=ast-check
//
// :2:5: error: opaque types cannot have fields
