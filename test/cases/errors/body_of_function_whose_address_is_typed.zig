fn narrow() u8 {
    return 300;
}

export fn size() usize {
    return @sizeOf(@TypeOf(&narrow));
}

// error
//
// :2:12: error: type 'u8' cannot represent integer value '300'
