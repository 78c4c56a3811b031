//! What the programs of test/runner/random_programs call, on a GPU and on the host.
//!
//! A program is a struct with these declarations. `own` is the item's row of inputs. The items share the program's
//! `Block` equally, and `out` is this one's part.
//!
//!     pub const groups = 6; // or 1
//!     pub fn run(own: Row, out: Results) void

const std = @import("std");
const target = @import("builtin").target;

pub const is_host = target.os.tag == .linux;

const global_space: std.lang.AddressSpace = if (is_host) .generic else .global;
const shared_space: std.lang.AddressSpace = if (is_host) .generic else .shared;
const constant_space: std.lang.AddressSpace = if (is_host) .generic else .constant;

// These agree with test/runner/random_programs/inputs.py.
pub const group_count = 6;
pub const group_size = 64;
const result_bytes = 128;
const region_bytes = 256;

pub const Inputs = extern struct {
    u8s: [64]u8 align(16),
    u16s: [32]u16,
    u32s: [32]u32,
    u64s: [16]u64,
    f16s: [8]f16,
    f32s: [8]f32,
    f64s: [8]f64,
};
pub const Block = extern struct { bytes: [group_count * group_size * result_bytes]u8 align(16) };

pub const Row = *addrspace(global_space) const Inputs;
pub const Results = [*]align(16) addrspace(global_space) u8;

/// The host runs the items in turn.
pub var host_position: struct { group: u32, item: u32 } = undefined;

pub inline fn group() u32 {
    return if (is_host) host_position.group else @workGroupId(0);
}

pub inline fn item() u32 {
    return if (is_host) host_position.item else @workItemId(0);
}

/// Runs a program for this item. `results` is what `resultsIn` gives.
pub inline fn run(comptime program: type, own: Row, block: Results, results: Results) void {
    @setRuntimeSafety(is_host);
    if (program.groups == group_count) return program.run(own, results);
    if (group() != 0) return;
    program.run(own, @alignCast(block + item() * (group_count * result_bytes)));
}

/// The item's part of a block, in a program that uses all the groups.
pub inline fn resultsIn(block: Results) Results {
    return @alignCast(block + (group() * group_size + item()) * result_bytes);
}

pub inline fn firstOfGroup(out: Results) Results {
    return @alignCast(out - item() * result_bytes);
}

pub inline fn at(comptime T: type, out: Results, comptime offset: usize) *addrspace(global_space) T {
    @setRuntimeSafety(is_host);
    return @ptrCast(@alignCast(out + offset));
}

// ---- The other address spaces

var shared: [group_size * region_bytes]u8 align(16) addrspace(shared_space) = undefined;

const table: [region_bytes]u8 align(16) addrspace(constant_space) = bytes: {
    var bytes: [region_bytes]u8 = undefined;
    for (&bytes, 0..) |*byte, index| byte.* = @truncate(index * 167 + 13);
    break :bytes bytes;
};

const first_rows: [group_count * @sizeOf(Inputs)]u8 align(16) addrspace(constant_space) =
    @embedFile("inputs")[0 .. group_count * @sizeOf(Inputs)].*;

/// A row that the whole group reads. It is constant, so AMD's chips load it into their scalar registers.
pub inline fn common() Pointer(@TypeOf(&first_rows), null, Inputs) {
    @setRuntimeSafety(is_host);
    return &view([group_count]Inputs, &first_rows)[group()];
}

/// The item's own element of an array in shared memory.
pub inline fn sharedOf(comptime T: type) *addrspace(shared_space) T {
    @setRuntimeSafety(is_host);
    return &@as([*]addrspace(shared_space) T, @ptrCast(&shared))[item()];
}

pub inline fn tableOf(comptime T: type) *const T {
    return view(T, generic(&table));
}

fn Pointer(comptime Like: type, comptime space: ?std.lang.AddressSpace, comptime Child: ?type) type {
    const info = @typeInfo(Like).pointer;
    var attributes = info.attrs;
    attributes.@"addrspace" = space orelse attributes.@"addrspace";
    return @Pointer(.one, attributes, Child orelse info.child, null);
}

pub inline fn generic(pointer: anytype) Pointer(@TypeOf(pointer), .generic, null) {
    return @addrSpaceCast(pointer);
}

/// The same memory as another type.
pub inline fn view(comptime T: type, pointer: anytype) Pointer(@TypeOf(pointer), null, T) {
    return @ptrCast(pointer);
}

// ---- Operations

pub inline fn loadVolatile(pointer: anytype) u8 {
    return @as(*const volatile u8, generic(pointer)).*;
}

/// WGSL cannot order memory between groups. No program's result depends on that.
pub inline fn betweenGroups(comptime order: std.lang.AtomicOrder) std.lang.AtomicOrder {
    return if (!is_host and @import("gpu").platform == .webgpu) .monotonic else order;
}

pub inline fn infinity(comptime T: type) T {
    return comptime std.math.inf(T);
}

/// Adds two subnormal `f32`, given as their bits, whose sum is subnormal too. Vulkan, Direct3D and WebGPU, for
/// all of which `builtin` says Vulkan, may flush them to zero. So they add the bits, which comes to the same.
pub inline fn addSubnormal(cell: *addrspace(global_space) u32, term: u32) void {
    const T = if (target.os.tag == .vulkan) u32 else f32;
    _ = @atomicRmw(T, view(T, cell), .Add, @bitCast(term), .monotonic);
}
