fn number(items: []usize) void {
    for (items, 1..) |*item, i| item.* = i;
}

// zir
//
// file(kind: struct)
//   decls[0](name: number, kind: function)
//     value:
//       %3 = for
//         inputs[0](value: %2, capture: %4, byPointer)
//         inputs[1](value: 1, capture: %5, isRange)
//         body:
//           %6 = bind(name: item, value: %4)
//           %7 = bind(name: i, value: %5)
//           %8 = deref(%4)
//           %9 = assign(%8, %5)
//     signature(returnType: void)
//       parameters[0](name: items, slot: %2)
//         type:
//           %1 = pointer_type(child: usize, form: slice)
//           => %1
