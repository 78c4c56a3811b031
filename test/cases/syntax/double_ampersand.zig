const a = b && c;

// error
// command=ast-check
//
// :1:13: error: ambiguous use of '&&'; use 'and' for logical AND, or change whitespace to ' & &' for bitwise AND
