fn fill(comptime T: type) void {
    var value: T = .{ .inner = .{ 1, .tag }, .empty = .{} };
    value.items = &.{ 2, 3 };
}

// zir
//
// file(kind: struct)
//   decls[0](name: fill, kind: function)
//     value:
//       %2 = type_expr(body: %1)
//       %3 = local(name: value, type: %2)
//       %4 = struct_init(target: %3, mode: in_place)
//         fields[0](name: inner)
//           value:
//             %5 = array_init(target: %4, mode: in_place)
//               elements[0]:
//                 %6 = assign(%5, 1)
//               elements[1]:
//                 %7 = place_type(%5)
//                 %8 = decl_literal(name: tag, type: %7)
//                 %9 = assign(%5, %8)
//         fields[1](name: empty)
//           value:
//             %10 = place_type(%4)
//             %11 = struct_init(target: %10, mode: hinted)
//             %12 = assign(%4, %11)
//       %13 = member(name: items, base: %3, access: place)
//       %14 = place_type(%13)
//       %15 = array_init(elements: [2, 3], target: %14, mode: behind_pointer)
//       %16 = address(%15)
//       %17 = assign(%13, %16)
//     signature(returnType: void)
//       parameters[0](name: T, type: type, slot: %1, isComptime)
