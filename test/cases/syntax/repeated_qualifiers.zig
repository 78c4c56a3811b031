const a = *const const u8;
const b = *volatile volatile u8;
const c = *allowzero allowzero u8;
const d = *align(1) align(1) u8;
const e = *addrspace(.a) addrspace(.a) u8;

// error
// command=ast-check
//
// :1:18: error: extra const qualifier
// :2:21: error: extra volatile qualifier
// :3:22: error: extra allowzero qualifier
// :4:21: error: extra align qualifier
// :5:26: error: extra addrspace qualifier
