//! Memory that items share, and the order in which they see each other's writes.

const builtin = @import("builtin");
const lang = @import("std").lang;

/// The items that an atomic operation or a fence synchronises with.
pub const Scope = enum {
    wave,
    group,
    /// Every item of every launch on this GPU.
    device,
    /// The host and other GPUs too.
    system,
};

const dynamic_alignment = 16;

extern fn @"kzig.barrier"() void;
extern fn @"kzig.fence"(scope: u32, order: u32) void;
extern fn @"kzig.dynamic_shared"() [*]align(dynamic_alignment) addrspace(.shared) u32;
extern fn @"kzig.dynamic_shared_size"() u32;

/// Waits for the whole group, and makes its earlier writes visible to it. Every item of the group must call it.
pub inline fn barrier() void {
    @"kzig.barrier"();
}

/// Orders this item's accesses before and after it, as the items of `scope` see them. It waits for no one.
pub inline fn fence(comptime scope: Scope, comptime order: lang.AtomicOrder) void {
    @"kzig.fence"(@backingInt(scope), @backingInt(order));
}

/// Like `@atomicRmw`, but atomic only among the items of `scope`.
pub inline fn atomicRmw(
    comptime T: type,
    pointer: anytype,
    comptime op: lang.AtomicRmwOp,
    operand: T,
    comptime order: lang.AtomicOrder,
    comptime scope: Scope,
) T {
    if (T == HalfPair) return addHalves(pointer, op, operand, order, scope);
    // The builtin says what is wrong with the arguments.
    _ = @TypeOf(@atomicRmw(T, pointer, op, operand, order));
    if (@sizeOf(T) == 0) return operand;
    const given = @typeInfo(@TypeOf(pointer)).pointer.attrs;
    const Pointer = @Pointer(.one, .{ .@"addrspace" = given.@"addrspace", .@"volatile" = given.@"volatile" }, T, null);
    return Atomic(Pointer, T).@"kzig.atomic_rmw"(pointer, @backingInt(op), operand, @backingInt(order), @backingInt(scope));
}

const HalfPair = @Vector(2, f16);

inline fn addHalves(pointer: anytype, comptime op: lang.AtomicRmwOp, pair: HalfPair, comptime order: lang.AtomicOrder, comptime scope: Scope) HalfPair {
    if (op != .Add) @compileError("the only atomic operation on a pair of 'f16' is '.Add'");
    const space = @typeInfo(@TypeOf(pointer)).pointer.attrs.@"addrspace";
    const Pointer = @Pointer(.one, .{ .@"addrspace" = space }, HalfPair, null);
    if (builtin.cpu.arch != .spirv64) {
        return Atomic(Pointer, HalfPair).@"kzig.atomic_rmw"(pointer, @backingInt(op), pair, @backingInt(order), @backingInt(scope));
    }
    const word: @Pointer(.one, .{ .@"addrspace" = space }, u32, null) = @ptrCast(@as(Pointer, pointer));
    var seen = @atomicLoad(u32, word, .monotonic);
    while (@cmpxchgWeak(u32, word, seen, @bitCast(@as(HalfPair, @bitCast(seen)) + pair), order, .monotonic)) |found| seen = found;
    return @bitCast(seen);
}

fn Atomic(comptime Pointer: type, comptime T: type) type {
    return struct {
        extern fn @"kzig.atomic_rmw"(pointer: Pointer, op: u32, operand: T, order: u32, scope: u32) T;
    };
}

/// The shared memory that the launch adds, as whole elements of `T`. Every call gives the same bytes.
pub inline fn dynamicShared(comptime T: type) []addrspace(.shared) T {
    if (@sizeOf(T) == 0) @compileError("dynamic shared memory cannot hold '" ++ @typeName(T) ++ "', which has no size");
    if (@alignOf(T) > dynamic_alignment) {
        @compileError("dynamic shared memory is aligned to 16 bytes, which is too little for '" ++ @typeName(T) ++ "'");
    }
    @setRuntimeSafety(false);
    const start: [*]addrspace(.shared) T = @ptrCast(@"kzig.dynamic_shared"());
    return start[0 .. @"kzig.dynamic_shared_size"() / @sizeOf(T)];
}
