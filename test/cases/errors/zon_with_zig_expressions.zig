comptime {
    _ = @import("support/not_zon.zon");
}

// error
//
// not_zon.zon:1:12: error: invalid expression
// not_zon.zon:1:12: note: ZON allows identifiers 'true', 'false', 'null', 'inf', and 'nan'
// not_zon.zon:1:12: note: precede identifier with '.' for an enum literal
// not_zon.zon:1:27: error: types are not available in ZON
// not_zon.zon:1:27: note: replace the type with '.'
// not_zon.zon:1:52: error: expression grouping is not allowed in ZON
// not_zon.zon:1:52: note: these parentheses are always redundant
