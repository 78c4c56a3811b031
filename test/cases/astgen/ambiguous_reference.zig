const a = 1;
const S = struct {
    const a = 2;
    const b = a;
};

// error
// command=ast-check
//
// :4:15: error: ambiguous reference
// :3:5: note: declared here
// :1:1: note: also declared here
