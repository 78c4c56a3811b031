//! Where an item is in the launch. Past dimension 2 an id is 0, and a size or count is 1.

extern fn @"kzig.work_group_count"(dimension: u32) u32;

pub inline fn workGroupCount(comptime dimension: u32) u32 {
    return if (dimension < 3) @"kzig.work_group_count"(dimension) else 1;
}

pub inline fn globalId(comptime dimension: u32) u32 {
    return @workGroupId(dimension) *% @workGroupSize(dimension) +% @workItemId(dimension);
}

pub inline fn globalSize(comptime dimension: u32) u32 {
    return workGroupCount(dimension) *% @workGroupSize(dimension);
}

/// The item's number within its group, with dimension 0 counting fastest.
pub inline fn localIndex() u32 {
    @setRuntimeSafety(false);
    return (@workItemId(2) * @workGroupSize(1) + @workItemId(1)) * @workGroupSize(0) + @workItemId(0);
}

/// How many items a group has.
pub inline fn groupLen() u32 {
    @setRuntimeSafety(false);
    return @workGroupSize(0) * @workGroupSize(1) * @workGroupSize(2);
}
