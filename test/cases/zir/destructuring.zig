fn split(flag: bool, pair: anytype, out: *u8) void {
    const low: u8, out.*, _ = if (flag) .{ @intCast(1), 2, 3 } else pair;
    out.* = low;
}

// zir
//
// file(kind: struct)
//   decls[0](name: split, kind: function)
//     value:
//       %5 = deref(%4)
//       %6 = if(condition: %1)
//         thenBody:
//           %7 = array_init(mode: hinted)
//             elements[0]:
//               %8 = int_cast(arguments: [1], resultType: u8)
//               %9 = coerce(u8, %8)
//               => %9
//             elements[1]:
//               %10 = assign(%5, 2)
//             elements[2]:
//               %11 = discard(3)
//           => %7
//         elseBody:
//           %12 = check_destructure(value: %2, count: 3)
//           %13 = array_init(mode: hinted)
//             elements[0]:
//               %14 = index(base: %2, index: 0)
//               %15 = coerce(u8, %14)
//               => %15
//             elements[1]:
//               %16 = index(base: %2, index: 1)
//               %17 = assign(%5, %16)
//             elements[2]: {}
//           => %13
//       %18 = index(base: %6, index: 0)
//       %19 = coerce(u8, %18)
//       %20 = bind(name: low, value: %19)
//       %21 = deref(%4)
//       %22 = assign(%21, %19)
//     signature(returnType: void)
//       parameters[0](name: flag, type: bool, slot: %1)
//       parameters[1](name: pair, slot: %2)
//       parameters[2](name: out, slot: %4)
//         type:
//           %3 = pointer_type(child: u8)
//           => %3
