"""Memory, calls, barriers and printing in PTX on `emu`."""

import numpy as np

from ptx_kernel import launch_words, run_kernel, write_kernel
from shell import Shell


def results(shell: Shell, body: str, top: str = "", items: int = 1, words: int = 0) -> list[int]:
    write_kernel(shell, body, top)
    return [int(word) for word in run_kernel(shell, np.zeros(words or items, np.uint32), items)]


def test_initial_values(shell: Shell) -> None:
    top = """.const .u32 table[2][3] = {{1, 2}, {4, 5, 6}};
    .extern .global .u16 later[];
    .global .u64 pointers[] = {generic(table) + 16, table + 4};
    .global .align 8 .u8 bytes[9] = {0xff(generic(table)), 0xff00(generic(table)), 0xff0000(generic(table)),
        0xff000000(generic(table)), 0xff00000000(generic(table)), 0xff0000000000(generic(table))};
    .global .f32 half = 0.5;
    .visible .global .u16 later[2] = {7, 8};"""
    body = """ld.global.u64 x, [pointers]; ld.u32 v0, [x];
    ld.global.u64 x, [pointers+8]; ld.const.u32 v1, [x];
    ld.global.u64 x, [bytes]; ld.u32 v2, [x+12];
    ld.const.u32 v3, [table+8];
    ld.u32 v4, [half];
    ld.global.u16 v5, [later+2];
    st.v4.u32 [out], {v0, v1, v2, v3}; st.v2.u32 [out+16], {v4, v5};"""
    assert results(shell, body, top, words=6) == [5, 2, 4, 0, 0x3F000000, 8]


def test_atomics(shell: Shell) -> None:
    body = """.shared .f32 tiny;
    atom.inc.u32 a, [out], 2; atom.dec.u32 a, [out+4], 9; red.global.max.s32 [out+8], i;
    atom.global.cas.b16 h, [out+14], 0, 5;
    mov.b32 b, 0x3c004000; red.add.noftz.f16x2 [out+16], b;
    red.global.add.f32 [out+20], 0f00000001;
    st.shared.f32 [tiny], 0.0; bar.sync 0; red.shared.add.f32 [tiny], 0f00000001; bar.sync 0;
    ld.shared.b32 a, [tiny]; st.b32 [out+24], a;"""
    assert results(shell, body, items=4, words=7) == [1, 6, 3, 5 << 16, 0x44004800, 0, 4]


def test_calls_and_jump_tables(shell: Shell) -> None:
    top = """.func (.reg .b32 sum) add_to(.reg .b32 n) { add.u32 sum, n, 100; ret; }
    .func (.param .b32 second) pick(.param .align 4 .b8 pair[8]) {
        .reg .b64 at; .reg .b32 n;
        mov.u64 at, pair; cvta.local.u64 at, at; ld.u32 n, [at+4]; st.param.b32 [second], n;
    }"""
    body = """targets: .branchtargets direct, indirect;
    brx.idx i, targets;
    direct: call (r), add_to, (5); bra done;
    indirect: {
        .param .align 4 .b8 both[8]; .param .b32 got;
        st.param.b32 [both], 1; st.param.b32 [both+4], 2; mov.u64 x, pick;
        shape: .callprototype (.param .b32 _) _ (.param .align 4 .b8 _[8]);
        call (got), x, (both), shape; ld.param.b32 r, [got];
    }
    done: st.u32 [mine], r;"""
    assert results(shell, body, top, items=2) == [105, 2]


def test_a_copy_arrives_at_its_wait(shell: Shell) -> None:
    body = """.shared .align 16 .b32 cells[8];
    st.v4.u32 [out], {1, 2, 3, 4}; st.shared.v4.u32 [cells], {9, 9, 9, 9}; st.shared.v4.u32 [cells+16], {9, 9, 9, 9};
    cp.async.ca.shared.global [cells], [out], 4; cp.async.commit_group;
    cp.async.cg.shared.global [cells+16], [out], 16, 8; cp.async.commit_group;
    ld.shared.u32 v0, [cells];
    cp.async.wait_group 1; ld.shared.u32 v1, [cells]; ld.shared.u32 v2, [cells+20];
    cp.async.wait_all; ld.shared.u32 v3, [cells+20]; ld.shared.u32 v4, [cells+24];
    st.v4.u32 [out], {v0, v1, v2, v3}; st.u32 [out+16], v4;"""
    assert results(shell, body, words=5) == [9, 1, 9, 2, 0]


def test_barriers_for_some_of_a_group(shell: Shell) -> None:
    """The second wave hands a number to the first, and the third takes no part."""
    body = """.shared .b32 box;
    setp.ge.u32 p, i, 64; @p bra rest;
    setp.ge.u32 p, i, 32; @p bra producer;
    bar.sync 1, 64; ld.shared.u32 r, [box]; bra store;
    producer: st.shared.u32 [box], 42; bar.arrive 1, 64;
    rest: setp.lt.u32 q, i, 70; bar.red.popc.u32 r, 2, 64, q;
    store: st.u32 [mine], r;"""
    assert results(shell, body, items=96) == [42] * 32 + [38] * 64


def test_a_barrier_in_memory(shell: Shell) -> None:
    body = """.shared .align 8 .b64 gate; .shared .b32 cells[4];
    setp.eq.u32 p, i, 0; @p mbarrier.init.shared.b64 [gate], 4; st.u32 [mine], i; bar.sync 0;
    mov.u32 a, cells; mad.lo.u32 b, i, 4, a; cp.async.ca.shared.global [b], [mine], 4;
    cp.async.mbarrier.arrive.shared.b64 [gate]; mbarrier.arrive.shared.b64 x, [gate];
    again: mbarrier.test_wait.shared.b64 q, [gate], x; @!q bra again;
    mad.lo.s32 b, i, -4, a; ld.shared.u32 r, [b+12]; st.u32 [mine], r;"""
    assert results(shell, body, items=4) == [3, 2, 1, 0]


def test_warp_operations(shell: Shell) -> None:
    body = """and.b32 a, i, 1; setp.eq.u32 q, a, 0;
    shfl.sync.down.b32 v0|p, i, 3, 0x181f, -1; selp.u32 v1, 100, 0, p; add.u32 r, v0, v1;
    match.any.sync.b32 v2, a, -1; and.b32 v2, v2, 0x3000; add.u32 r, r, v2;
    elect.sync v3|p, -1; @p add.u32 r, r, 1000;
    vote.sync.uni.pred p, q, -1; @p mov.u32 r, 0;
    st.u32 [mine], r;"""
    expected = [(i + 103 if i % 8 < 5 else i) + (0x1000 << i % 2) + (1000 if i == 0 else 0) for i in range(32)]
    assert results(shell, body, items=32) == expected


def test_a_shared_address_made_from_a_number_may_stay_generic(shell: Shell) -> None:
    write_kernel(shell, "cvta.shared.u64 x, 0; st.shared.u32 [x+4], 7; ld.u32 r, [x+4]; st.u32 [out], r;")
    assert "[7]" in shell.kzig(*launch_words(buffer="zeros:1:u32"), "--shared", "8").stdout


def text(name: str, value: str) -> str:
    return f".global .b8 {name}[] = {{{', '.join(map(str, value.encode()))}, 0}};"


def test_printf(shell: Shell) -> None:
    top = ".extern .func (.param .b32 count) vprintf(.param .b64 format, .param .b64 values);"
    top += text("format", "%u: %+5.2f %s %llx %*d%c 100%%\n") + text("word", "two")
    body = """.local .align 8 .b8 values[48];
    mov.u32 a, %ctaid.x; st.local.u32 [values], a; st.local.f64 [values+8], 1.5;
    cvta.global.u64 x, word; st.local.u64 [values+16], x; st.local.u64 [values+24], -2;
    st.local.v2.u32 [values+32], {3, -4}; st.local.u32 [values+40], 33;
    cvta.global.u64 x, format; cvta.local.u64 y, values; call (r), vprintf, (x, y); st.u32 [out], r;"""
    write_kernel(shell, body, top)
    lines = shell.kzig(*launch_words(groups=40, buffer="zeros:1:u32")).stdout.splitlines()
    assert lines[:-1] == [f"{group}: +1.50 two fffffffffffffffe  -4! 100%" for group in range(40)]
    assert "[7]" in lines[-1]


def test_a_failed_assertion(shell: Shell) -> None:
    top = ".extern .func __assertfail(.param .b64 a, .param .b64 b, .param .b32 c, .param .b64 d, .param .b64 e);"
    top += text("claim", "n > 0") + text("file", "k.cu")
    write_kernel(shell, "mov.u64 x, claim; mov.u64 y, file; call __assertfail, (x, y, 12, y, y);", top)
    outcome = shell.kzig(*launch_words(), status=1)
    assert outcome.stdout == "k.cu:12: assertion 'n > 0' failed\n"
    assert "item (0, 0, 0) of group (0, 0, 0) failed an assertion" in outcome.stderr
