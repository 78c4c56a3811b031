//! What the items of a group do together.

extern fn @"kzig.barrier"() void;

/// Waits for the whole group, and makes its earlier writes visible to it.
pub inline fn barrier() void {
    @"kzig.barrier"();
}
