const a = 1_;
const b = 1_.0;
const c = 1_e1;
const d = 1.0_;

// error
// command=ast-check
//
// :1:12: error: trailing digit separator
// :2:13: error: expected digit before '.'
// :3:13: error: expected digit before exponent
// :4:14: error: trailing digit separator
