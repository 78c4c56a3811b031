"""`kzig launch` on modules that have no kernel info, as other compilers write them."""

import numpy as np

from shell import Shell

# Stores its five values in the words of parameter 0, and then parameter 6 unless that is null.
PTX = """.version 7.0
.target sm_80
.address_size 64
.file 1 "k.cu"

.visible .entry keep(
    .param .u64 out, .param .u32 count, .param .f32 real, .param .b32 bits, .param .align 4 .b8 pair[8],
    .param .f64 wide, .param .u64 extra
)
{
    .reg .pred %p;
    .reg .b32 %r;
    .reg .b64 %out, %d;
    ld.param.u64 %out, [out];
    cvta.to.global.u64 %out, %out;
    ld.param.b32 %r, [count];
    .loc 1 2 5
    st.global.b32 [%out], %r;
    ld.param.b32 %r, [real];
    st.global.b32 [%out+4], %r;
    ld.param.b32 %r, [bits];
    st.global.b32 [%out+8], %r;
    ld.param.b32 %r, [pair+4];
    st.global.b32 [%out+12], %r;
    ld.param.b64 %d, [wide];
    st.global.b64 [%out+16], %d;
    ld.param.u64 %d, [extra];
    setp.eq.u64 %p, %d, 0;
    @%p ret;
    ld.b32 %r, [%d];
    st.global.b32 [%out+24], %r;
    ret;
}

.visible .entry other()
{
    ret;
}
"""
ONE = ("--groups", "1", "--group-size", "1")
KEPT = np.dtype([("count", "i4"), ("real", "f4"), ("bits", "u4"), ("second", "u4"), ("wide", "f8"), ("extra", "u8")])
VALUES = {"0": "out.npy", "1": "-3", "2": "2", "3": "2", "4": "pair.npy", "5": "0.25", "6": "null"}


def keep(shell: Shell, *changes: str) -> list[str]:
    shell.write("k.ptx", PTX)
    np.save(shell.folder / "out.npy", np.zeros((1, 1), KEPT))
    np.save(shell.folder / "pair.npy", np.array((8, 9), "u4,u4"))
    values = VALUES | dict(change.split("=") for change in changes)
    return ["launch", "k.ptx", "keep", *ONE, *map("=".join, values.items())]


def test_values_and_buffers(shell: Shell) -> None:
    assert shell.kzig(*keep(shell)).stdout == "0: record[1][1] = [(-3, 2, 2, 9, 0.25, 0)]\n"

    np.save(shell.folder / "count.npy", np.array(7, ">i4"))
    np.save(shell.folder / "extra.npy", np.array([[1, 0]], np.int16))
    shell.kzig(*keep(shell, "1=count.npy", "3=2.0", "4=0x1_00000000", "6=extra.npy"), "--out", "out")
    kept, extra = (np.load(path) for path in sorted((shell.folder / "out").iterdir()))
    assert (kept.dtype, kept.tolist()) == (KEPT, [[(7, 2.0, 0x40000000, 1, 0.25, 1)]])
    assert (extra.dtype, extra.tolist()) == (np.int16, [[1, 0]])

    shown = shell.kzig(*keep(shell, "0=zeros:6:u32", "1=0xffffffff", "2=0", "3=true", "5=0")).stdout
    assert shown == "0: uint32[6] = [4294967295, 0, 1, 9, 0, 0]\n"


def test_bad_values(shell: Shell) -> None:
    np.save(shell.folder / "double.npy", np.float64(1))
    np.save(shell.folder / "single.npy", np.float32(1))
    np.save(shell.folder / "int.npy", np.int32(1))
    np.save(shell.folder / "row.npy", np.zeros(1, np.int32))
    buffer = "found an array of shape (1,), which is a buffer; a value has no dimensions"
    for change, cause in {
        "1=1.5": "expected an integer from -2147483648 to 4294967295, found '1.5'",
        "1=null": "expected an integer from ..., found 'null'",
        "1=single.npy": "expected an integer, found float32",
        "2=int.npy": "expected a float, found int32",
        "2=double.npy": "expected a value of 4 bytes, found float64 of 8 bytes",
        "3=0x100000000": "expected an integer from -2147483648 to 4294967295, found '0x100000000'",
        "3=two": "expected a number, found 'two'",
        "3=row.npy": "expected a value of 4 bytes, found an array of shape (1,), which is a buffer; "
        "a value has no dimensions",
        "5=row.npy": f"expected a value of 8 bytes, {buffer}",
        "0=zeros:8": "the module does not name the elements' type; add it, as in 'zeros:8:f32'",
        "0=zeros:8:float": "expected a type such as u8, i32 or f32 after 'zeros:8:', found 'float'",
    }.items():
        shell.says(f"parameter '{change[0]}' of type ...: {cause}", *keep(shell, change))
    takes = "the kernel takes (0: u64, 1: u32, 2: f32, 3: b32, 4: [8]u8, 5: f64, 6: u64)"
    shell.says(f"no parameter named 'out'; {takes}", *keep(shell, "out=1"))
    shell.says(f"missing a value for parameter '6'; {takes}", *keep(shell)[:-1])
    shell.says("expected a kernel's name; the file has: keep, other", "launch", "k.ptx", *ONE)


def test_outputs_spare_other_inputs(shell: Shell) -> None:
    np.save(shell.folder / "0.npy", np.zeros(1, np.uint32))
    command = keep(shell, "6=0.npy")
    shell.says("the output './0.npy' would overwrite '0.npy', which parameter '6' is read from", *command, "--out", ".")


def test_a_fault_has_its_place(shell: Shell) -> None:
    command = keep(shell, "0=null")
    assert shell.kzig(*command, status=1).stderr.startswith("error: k.cu:2:5: item (0, 0, 0)")
    for unlike in ("one line", "short\nrow\n", "binary\n    \0\0\0\n"):
        shell.write("k.cu", unlike)
        assert shell.kzig(*command, status=1).stderr.startswith("error: k.cu:2:5: item (0, 0, 0)")
    shell.write("k.cu", "{\r\n    out->count = count;\r\n")
    stderr = shell.kzig(*command, status=1).stderr
    assert stderr.startswith("k.cu:2:5: error: item (0, 0, 0)") and "\n    out->count = count;\n    ^\n" in stderr


def test_a_code_object(shell: Shell) -> None:
    shell.write("k.zig", "export fn k(x: [*]f32, a: f32, at: u16) callconv(.kernel) void { x[at] = a; }")
    shell.kzig("build-lib", "-dynamic", "k.zig", "-target", "amdgcn-amdhsa", "-mcpu", "gfx1100", "-O", "fast")
    command = ("launch", "libk.so", "k", *ONE, "0=zeros:3:f32", "2=1")
    assert shell.kzig(*command, "1=2.0").stdout == "0: float32[3] = [0, 2, 0]\n"
    assert shell.kzig(*command, "1=0x40400000").stdout == "0: float32[3] = [0, 3, 0]\n"


def test_files_that_are_no_modules(shell: Shell) -> None:
    shell.write("k.ptx", PTX[: PTX.index(".visible")])
    shell.says("unable to load 'k.ptx': the module has no kernel", "launch", "k.ptx", "k", *ONE)
    shell.write("k.hsaco", PTX)
    shell.says("unable to load 'k.hsaco': expected a linked AMD code object...", "launch", "k.hsaco", "k", *ONE)
