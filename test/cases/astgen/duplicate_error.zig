const E = error{ A, A };

// error
// command=ast-check
//
// :1:21: error: duplicate error set field 'A'
// :1:18: note: previous declaration here
