const a = 1;
test a {}
test a {}

// error
// command=ast-check
//
// :2:6: error: duplicate decltest 'a'
// :3:6: note: duplicate decltest here
// :1:1: note: struct declared here
