const a = 0x_1;
const b = 1._1;
const c = 1e_1;
const d = 1e+_1;

// error
// command=ast-check
//
// :1:13: error: expected digit before digit separator
// :2:13: error: expected digit before digit separator
// :3:13: error: expected digit before digit separator
// :4:14: error: expected digit before digit separator
