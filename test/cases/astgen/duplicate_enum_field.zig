const E = enum {
    a,
    a,
};

// error
// command=ast-check
//
// :2:5: error: duplicate enum member name 'a'
// :3:5: note: duplicate name here
// :1:11: note: enum declared here
