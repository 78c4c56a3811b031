const a = switch (1) { 1 => , };

// error
// command=ast-check
//
// :1:29: error: expected expression or assignment, found ','
