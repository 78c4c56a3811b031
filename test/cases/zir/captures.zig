const limit = 4;

fn List(comptime T: type) type {
    return struct {
        items: [limit]T,

        const Self = @This();
        const Cursor = struct { list: *Self, last: T };
    };
}

// zir
//
// file(kind: struct)
//   decls[0](name: limit, value: 4, kind: constant)
//   decls[1](name: List, kind: function)
//     value:
//       %2 = container(typeName: function, kind: struct)
//         captures[0](name: T, local: %1, index: 0, depth: 0, kind: local)
//         decls[0](name: Self, kind: constant)
//           value:
//             %1 = this(typeName: declaration)
//             => %1
//         decls[1](name: Cursor, kind: constant)
//           value:
//             %1 = container(typeName: declaration, kind: struct)
//               captures[0](name: Self, index: 0, depth: 0, kind: decl)
//               captures[1](name: T, index: 0, depth: 0, kind: outer)
//               fields[0](name: list)
//                 type:
//                   %1 = pointer_type
//                     child:
//                       %2 = decl(depth: 1, index: 0)
//                       => %2
//                   => %1
//               fields[1](name: last)
//                 type:
//                   %3 = capture(index: 1)
//                   => %3
//             => %1
//         fields[0](name: items)
//           type:
//             %1 = array_type
//               length:
//                 %2 = decl(depth: 1, index: 0)
//                 => %2
//               child:
//                 %3 = capture(index: 0)
//                 => %3
//             => %1
//       %3 = return(%2)
//     signature(returnType: type)
//       parameters[0](name: T, type: type, slot: %1, isComptime)
