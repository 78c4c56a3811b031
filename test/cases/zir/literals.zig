const values = .{ 0xff, 0b1_0, 18446744073709551616, 0x1.8p1, 1e-2, 'é', '\n', "\u{e9}\x00", .@"a b", error.Oops };
const lines =
    \\first
    \\"second"
;

// zir
//
// file(kind: struct)
//   decls[0](name: values, kind: constant)
//     value:
//       %1 = array_init(elements: [255, 2, 18446744073709551616, float(3), float(0.01), 233, 10, "\xc3\xa9\x00", .@"a b", error.Oops], mode: hinted)
//       => %1
//   decls[1](name: lines, value: "first\n\"second\"", kind: constant)
