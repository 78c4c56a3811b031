const a = @TypeOf();

// error
// command=ast-check
//
// :1:11: error: expected at least 1 argument, found 0
