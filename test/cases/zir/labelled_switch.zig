fn run(start: anytype) u8 {
    return state: switch (start) {
        .first => continue :state .second,
        .second, .third => |payload, tag| if (tag == .second) payload else break :state 1,
        else => unreachable,
    };
}

// zir
//
// file(kind: struct)
//   decls[0](name: run, kind: function)
//     value:
//       %2 = return_type
//       %3 = switch(operand: %1, type: %2, operandType: %4)
//         prongs[0]
//           items[0]
//             first:
//               %5 = decl_literal(name: first, type: %3)
//               => %5
//           body:
//             %6 = decl_literal(name: second, type: %4)
//             %7 = switch_continue(target: %3, value: %6)
//             => %7
//         prongs[1](payload: %10, tag: %11)
//           items[0]
//             first:
//               %8 = decl_literal(name: second, type: %3)
//               => %8
//           items[1]
//             first:
//               %9 = decl_literal(name: third, type: %3)
//               => %9
//           body:
//             %12 = bind(name: payload, value: %10)
//             %13 = bind(name: tag, value: %11)
//             %14 = cmp_eq(%11, .second)
//             %15 = if(condition: %14, type: %2, thenBody: %10)
//               elseBody:
//                 %16 = break(target: %3, value: 1)
//                 => %16
//             => %15
//         prongs[2](isElse, trivialBody: unreachable)
//           body:
//             %17 = unreachable
//             => %17
//       %18 = return(%3)
//     signature(returnType: u8)
//       parameters[0](name: start, slot: %1)
