fn parent(field: *const u8) *u32 {
    return @alignCast(@constCast(@fieldParentPtr("field", field)));
}

// zir
//
// file(kind: struct)
//   decls[0](name: parent, kind: function)
//     value:
//       %4 = return_type
//       %5 = pointer_cast(operand: %2, resultType: %4, parentField: "field", alignCast, constCast)
//       %6 = return(%5)
//     signature
//       parameters[0](name: field, slot: %2)
//         type:
//           %1 = pointer_type(child: u8, isConst)
//           => %1
//       returnType:
//         %3 = pointer_type(child: u32)
//         => %3
