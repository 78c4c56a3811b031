export fn index() u32 {
    return @workGroupId(0) * @workGroupSize(0) + @workItemId(0);
}

// zir
//
// file(kind: struct)
//   decls[0](name: index, kind: function, isExport)
//     value:
//       %1 = work_group_id(arguments: [0])
//       %2 = work_group_size(arguments: [0])
//       %3 = mul(%1, %2)
//       %4 = work_item_id(arguments: [0])
//       %5 = add(%3, %4)
//       %6 = return(%5)
//     signature(returnType: u32)
