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
//       %6 = place_type(%5)
//       %7 = if(condition: %1, elseBody: %2)
//         thenBody:
//           %8 = array_init(mode: hinted)
//             elements[0]:
//               %9 = int_cast(arguments: [1], resultType: u8)
//               %10 = coerce(u8, %9)
//               => %10
//             elements[1]:
//               %11 = coerce(%6, 2)
//               => %11
//             elements[2]: 3
//           => %8
//       %12 = check_destructure(value: %7, count: 3)
//       %13 = index(base: %7, index: 0)
//       %14 = coerce(u8, %13)
//       %15 = bind(name: low, value: %14)
//       %16 = index(base: %7, index: 1)
//       %17 = assign(%5, %16)
//       %18 = deref(%4)
//       %19 = assign(%18, %14)
//     signature(returnType: void)
//       parameters[0](name: flag, type: bool, slot: %1)
//       parameters[1](name: pair, slot: %2)
//       parameters[2](name: out, slot: %4)
//         type:
//           %3 = pointer_type(child: u8)
//           => %3
