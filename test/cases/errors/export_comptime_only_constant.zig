export const entry = 1;

// error
//
// :1:8: error: unable to export type 'comptime_int'
// :1:8: note: type has no guaranteed in-memory representation
