fn sum(limit: u32) u32 {
    var total: u32 = 0;
    return while (total < limit) : (total += 1) {
        if (total == 3) continue;
        if (total == 7) break total;
    } else 0;
}

// zir
//
// file(kind: struct)
//   decls[0](name: sum, kind: function)
//     value:
//       %2 = local(name: total, type: u32, value: 0)
//       %3 = return_type
//       %4 = block(type: %3)
//         body:
//           %5 = loop
//             body:
//               %6 = read(%2)
//               %7 = cmp_lt(%6, %1)
//               %8 = if(condition: %7)
//                 thenBody:
//                   %9 = block
//                     body:
//                       %10 = read(%2)
//                       %11 = cmp_eq(%10, 3)
//                       %12 = if(condition: %11)
//                         thenBody:
//                           %13 = break(target: %9, value: {})
//                           => %13
//                       %14 = read(%2)
//                       %15 = cmp_eq(%14, 7)
//                       %16 = if(condition: %15)
//                         thenBody:
//                           %17 = read(%2)
//                           %18 = break(target: %4, value: %17)
//                           => %18
//                   %19 = block
//                     body:
//                       %20 = read(%2)
//                       %21 = step_type(%20)
//                       %22 = coerce(%21, 1)
//                       %23 = add(%20, %22)
//                       %24 = assign(%2, %23)
//                 elseBody:
//                   %25 = break(target: %4, value: 0)
//                   => %25
//           => %5
//       %26 = return(%4)
//     signature(returnType: u32)
//       parameters[0](name: limit, type: u32, slot: %1)
