fn f(a) void {}

// error
// command=ast-check
//
// :1:6: error: missing parameter name or type
// :1:6: note: if this is a name, annotate its type: 'a: T'
// :1:6: note: if this is a type, give it a name: 'name: a'
