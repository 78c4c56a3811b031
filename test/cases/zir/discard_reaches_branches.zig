fn attempt(task: anytype) void {
    _ = task() catch {};
}

// zir
//
// file(kind: struct)
//   decls[0](name: attempt, kind: function)
//     value:
//       %2 = save_error_trace
//       %3 = call(callee: %1)
//       %4 = is_non_error(%3)
//       %5 = if(condition: %4)
//         thenBody:
//           %6 = error_payload(base: %3)
//           %7 = discard(%6)
//         elseBody:
//           %8 = restore_error_trace(%2, {})
//     signature(returnType: void)
//       parameters[0](name: task, slot: %1)
