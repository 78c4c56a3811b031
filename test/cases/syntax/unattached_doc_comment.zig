const a = 1;
/// b

// error
// command=ast-check
//
// :2:1: error: unattached documentation comment
