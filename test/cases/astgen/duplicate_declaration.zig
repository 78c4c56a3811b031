const a = 1;
const a = 2;

// error
// command=ast-check
//
// :1:7: error: duplicate struct member name 'a'
// :2:7: note: duplicate name here
// :1:1: note: struct declared here
