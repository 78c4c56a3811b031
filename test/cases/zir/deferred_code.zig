fn work(resource: anytype) !u8 {
    defer resource.close();
    errdefer resource.undo();
    try resource.start();
    return resource.finish();
}

// zir
//
// file(kind: struct)
//   decls[0](name: work, kind: function)
//     value:
//       %2 = defer
//         body:
//           %3 = call_method(name: close, callee: %1)
//           %4 = ignore(%3)
//       %5 = defer
//         body:
//           %6 = call_method(name: undo, callee: %1)
//           %7 = ignore(%6)
//       %8 = call_method(name: start, callee: %1)
//       %9 = try(base: %8)
//         onError:
//           %10 = run_defer(%5)
//           %11 = run_defer(%2)
//           %12 = return(%9)
//           => %12
//       %13 = ignore(%9)
//       %14 = call_method(name: finish, callee: %1)
//       %15 = returns_non_error(%14)
//       %16 = if(condition: %15)
//         thenBody:
//           %17 = run_defer(%2)
//         elseBody:
//           %18 = run_defer(%5)
//           %19 = run_defer(%2)
//       %20 = return(%14)
//     signature(returnType: u8, infersErrors)
//       parameters[0](name: resource, slot: %1)
