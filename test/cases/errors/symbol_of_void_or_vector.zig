export var nothing: void = {};
extern var lanes: @Vector(4, f32);

comptime {
    _ = &lanes;
}

// error
//
// :1:8: error: unable to export type 'void'
// :1:8: note: 'void' is a zero bit type
// :2:19: error: extern variable cannot have type '@Vector(4, f32)'
// :2:19: note: vectors have no guaranteed in-memory representation
