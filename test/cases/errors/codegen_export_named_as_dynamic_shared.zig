export var kzig_dynamic_shared: u32 = 0;

// error
// target=nvptx64-cuda,amdgcn-amdhsa
// flags=-femit-asm=/dev/null
//
// :1:8: error: 'kzig_dynamic_shared' is the name of dynamic shared memory
