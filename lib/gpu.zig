//! What a kernel can ask of the GPU. See doc/kernels.md.

const position = @import("gpu/position.zig");
pub const globalId = position.globalId;
pub const globalSize = position.globalSize;
pub const workGroupCount = position.workGroupCount;
pub const localIndex = position.localIndex;

const wave = @import("gpu/wave.zig");
pub const waveSize = wave.size;
pub const waveCount = wave.count;
pub const waveId = wave.id;
pub const laneId = wave.laneId;
pub const ballot = wave.ballot;
pub const shuffle = wave.shuffle;
pub const shuffleXor = wave.shuffleXor;
pub const shuffleUp = wave.shuffleUp;
pub const shuffleDown = wave.shuffleDown;
pub const waveReduce = wave.reduce;
pub const waveScan = wave.scan;

const group = @import("gpu/group.zig");
pub const barrier = group.barrier;
