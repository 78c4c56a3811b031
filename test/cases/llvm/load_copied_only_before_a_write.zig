export fn borrows(p: *const [8]u32, i: usize) u32 {
    @setRuntimeSafety(false);
    const all = p.*;
    return all[i];
}

export fn copies(p: *[8]u32, i: usize) u32 {
    @setRuntimeSafety(false);
    const all = p.*;
    p[0] = 0;
    return all[i];
}

// llvm
//
// define dso_local i32 @borrows(ptr %0, i64 %1) {
// entry:
//   %2 = getelementptr inbounds nuw [4 x i8], ptr %0, i64 %1
//   %3 = load i32, ptr %2, align 4
//   ret i32 %3
// }
// define dso_local i32 @copies(ptr %0, i64 %1) {
// entry:
//   %2 = alloca [32 x i8], align 4
//   call void @llvm.memcpy.p0.p0.i64(ptr align 4 %2, ptr align 4 %0, i64 32, i1 false)
//   store i32 0, ptr %0, align 4
//   %3 = getelementptr inbounds nuw [4 x i8], ptr %2, i64 %1
//   %4 = load i32, ptr %3, align 4
//   ret i32 %4
// }
