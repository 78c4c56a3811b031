const S = struct {
    a: u8,
    a: u8,
    a: u8,
};

// error
// command=ast-check
//
// :2:5: error: duplicate struct member name 'a'
// :3:5: note: duplicate name here
// :4:5: note: duplicate name here
// :1:11: note: struct declared here
