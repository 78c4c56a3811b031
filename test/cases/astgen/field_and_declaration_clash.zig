const U = union {
    a: u8,
    const a = 1;
};

// error
// command=ast-check
//
// :2:5: error: duplicate union member name 'a'
// :3:11: note: duplicate name here
// :1:11: note: union declared here
