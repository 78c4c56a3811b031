export fn narrow(to: *i24, from: *const i24) void {
    to.* = from.*;
}

// llvm
//
// define dso_local void @narrow(ptr %0, ptr %1) {
// entry:
//   %2 = load i32, ptr %1, align 4
//   %3 = trunc i32 %2 to i24
//   %4 = sext i24 %3 to i32
//   store i32 %4, ptr %0, align 4
//   ret void
// }
