const a = "a" == "b";

// error
// command=ast-check
//
// :1:15: error: cannot compare strings with ==
