const T = u65536;

// error
// command=ast-check
//
// :1:11: error: primitive integer type 'u65536' exceeds maximum bit width of 65535
