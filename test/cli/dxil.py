"""What a DXIL module says. The forms are those that Microsoft's compiler gives the same operations in HLSL."""

import json
import re
import struct
from dataclasses import dataclass
from typing import Any

from dxil_container import digest
from harness import ROOT
from shell import Shell

KERNELS = str(ROOT / "test/dxil/kernels.zig")


@dataclass(frozen=True)
class Module:
    container: bytes
    text: str
    info: dict[str, Any]

    def parts(self) -> dict[str, bytes]:
        (count,) = struct.unpack_from("<I", self.container, 28)
        found = {}
        for offset in struct.unpack_from(f"<{count}I", self.container, 32):
            name, size = struct.unpack_from("<4sI", self.container, offset)
            found[name.decode()] = self.container[offset + 8 : offset + 8 + size]
        return found

    def calls(self) -> list[str]:
        """Each as its function and opcode, such as `unary.f32 24`."""
        return [" ".join(call) for call in re.findall(r"call .* @dx\.op\.([\w.]+)\(i32 (\d+)", self.text)]

    def coherence(self) -> dict[int, bool]:
        """Of each buffer, by its register."""
        rows = re.findall(r'!"", i32 0, i32 (\d+), i32 1, i32 11, i1 (\w+)', self.text)
        return {int(register): flag == "true" for register, flag in rows}


def build(shell: Shell, kernel: str, *flags: str) -> Module:
    choice = ["-target", "dxil-direct3d", "-O", "fast", "--kernel", kernel, "--group-size", "8,4,2", *flags]
    shell.kzig("build-obj", KERNELS, *choice, "-femit-bin=k.dxil", "-femit-asm=k.txt", "-femit-kernel-info=k.json")
    return Module(shell.read("k.dxil"), shell.read("k.txt").decode(), json.loads(shell.read("k.json")))


def words(data: bytes) -> list[int]:
    return [word for (word,) in struct.iter_unpack("<I", data)]


def test_digest(shell: Shell) -> None:
    """Microsoft's validator signed one file for each of the two ways in which the last block is padded."""
    signed = [path.read_bytes() for path in (ROOT / "test/dxil").glob("signed_*.dxil")]
    assert sorted((len(container) - 20) % 64 for container in signed) == [52, 56]
    for container in signed:
        assert container[4:20] == digest(container[20:])

    leftovers = set()
    for length in range(1, 100):
        shell.write("k.zig", f"export fn {'k' * length}() callconv(.kernel) void {{}}")
        shell.kzig("build-obj", "k.zig", "-target", "dxil-direct3d", "-O", "fast", "--group-size", "1")
        container = shell.read("k.dxil")
        assert container[4:20] == digest(container[20:])
        leftovers.add((len(container) - 20) % 64)
        if min(leftovers) < 56 <= max(leftovers):
            return
    raise AssertionError(f"the modules left only {leftovers} for the last block")


def test_container(shell: Shell) -> None:
    module = build(shell, "second_buffer")
    assert module.container[:4] == b"DXBC"
    assert words(module.container[20:32]) == [1, len(module.container), 5]
    parts = module.parts()
    assert list(parts) == ["SFI0", "ISG1", "OSG1", "PSV0", "DXIL"]
    assert words(parts["ISG1"]) == words(parts["OSG1"]) == [0, 8]

    runtime = [52, 0, 0, 0, 0, 0, 0xFFFFFFFF, 5, 0, 0, 8, 4, 2, 1]
    bindings = [2, 24, *(2, 0, 0, 0, 13, 0), *(7, 0, 2, 2, 11, 0)]
    assert words(parts["PSV0"]) == [*runtime, *bindings, 16, *words(b"\0second_buffer\0\0"), 0]

    program = parts["DXIL"]
    assert words(program[:24]) == [0x50060, len(program) // 4, *words(b"DXIL"), 0x100, 16, len(program) - 24]
    assert program[24:28] == b"BC\xc0\xde"


def test_lowest_model_and_features(shell: Shell) -> None:
    doubles, many, extensions, waves, int64, shared = (1 << bit for bit in (0, 3, 5, 14, 15, 23))
    expected = {
        "nothing": (0, 0, []),
        "integers": (0, 0, []),
        "strict_floats": (0, 0, []),
        "nine_buffers": (0, many, ["D3D_FEATURE_LEVEL_11_1"]),
        "long_integers": (0, int64, ["Int64ShaderOps"]),
        "doubles": (0, doubles, ["DoublePrecisionFloatShaderOps"]),
        "extended_doubles": (0, doubles | extensions, ["DoublePrecisionFloatShaderOps"]),
        "waves": (0, waves | int64, ["Int64ShaderOps", "WaveOps"]),
        "wide_atomics": (6, int64, ["Int64ShaderOps"]),
        "wide_shared_atomics": (6, int64 | shared, ["Int64ShaderOps", "AtomicInt64OnGroupSharedSupported"]),
    }
    for kernel, (minor, flags, features) in expected.items():
        module = build(shell, kernel)
        assert words(module.parts()["DXIL"])[0] == 0x50060 + minor, kernel
        assert f'!{{!"cs", i32 6, i32 {minor}}}' in module.text, kernel
        assert words(module.parts()["SFI0"]) == [flags, 0], kernel
        assert module.info["features"] == [f"D3D_SHADER_MODEL_6_{minor}", *features], kernel
        assert module.info["capabilities"][0] == f"cs_6_{minor}", kernel


def test_subnormals(shell: Shell) -> None:
    assert "denorm" not in build(shell, "strict_floats").text
    module = build(shell, "strict_floats", "-mcpu", "generic+denorm_preserve")
    assert '"fp32-denorm-mode"="preserve"' in module.text
    assert module.info["capabilities"] == ["cs_6_2"]
    assert "rawBufferStore.i32 140" in module.calls()


def test_ids(shell: Shell) -> None:
    text = build(shell, "ids").text
    assert sorted(re.findall(r"call i32 @dx\.op\.(\w+\.i32\(.*)", text)) == [
        "flattenedThreadIdInGroup.i32(i32 96)  ; FlattenedThreadIdInGroup",
        "groupId.i32(i32 94, i32 2)  ; GroupId",
        "threadId.i32(i32 93, i32 1)  ; ThreadId",
        "threadIdInGroup.i32(i32 95, i32 1)  ; ThreadIdInGroup",
    ]
    assert not {"threadId.i32 93", "flattenedThreadIdInGroup.i32 96"} & set(build(shell, "almost_ids").calls())


def test_opcodes(shell: Shell) -> None:
    expected = {
        "integers": {"unary.i32": [30], "unaryBits.i32": [31, 32, 33], "binary.i32": [37, 38, 39, 40]},
        "strict_floats": {"unary.f32": [27, 28, 29], "binary.f32": [35, 36]},
        "fast_floats": {"unary.f32": [6, 12, 13, 21, 23, 24], "tertiary.f32": [46]},
        "extended_doubles": {"tertiary.f64": [47], "makeDouble.f64": [101], "splitDouble.f64": [102]},
        "waves": {"waveGetLaneIndex": [111], "waveGetLaneCount": [112], "waveReadLaneAt.i32": [117]},
        "wide_atomics": {"createHandleFromBinding": [217], "atomicBinOp.i64": [78], "rawBufferLoad.i32": [139]},
    }
    for kernel, functions in expected.items():
        wanted = {f"{function} {opcode}" for function, opcodes in functions.items() for opcode in opcodes}
        assert wanted - set(build(shell, kernel).calls()) == set(), kernel


def test_precision(shell: Shell) -> None:
    strict = build(shell, "strict_floats").text
    assert "fmul float" in strict and " fast " not in strict
    assert all("!dx.precise" in line for line in strict.splitlines() if "call float" in line)
    # A subtraction from zero could flush a subnormal number.
    assert "fsub" not in strict
    fast = build(shell, "fast_floats").text
    assert "fdiv fast float" in fast and "dx.precise" not in fast


def test_atomics(shell: Shell) -> None:
    module = build(shell, "atomics")
    operations = re.findall(r"atomicBinOp\.i32\(i32 78, \S+ \S+ i32 (\d)", module.text)
    # Then come the store and the load.
    assert "".join(operations) == "0012367882" + "0012345882"
    shared = "add add and or xor umin umax xchg xchg or"
    assert re.findall(r"atomicrmw (\w+)", module.text) == shared.split()
    assert module.coherence() == {1: True, 2: True, 3: False}
    assert "barrier 80" not in module.calls()


def test_orders(shell: Shell) -> None:
    def steps(module: Module) -> list[str]:
        return [call.split()[0] for call in module.calls() if call.startswith(("buffer", "barrier", "atomic"))]

    publish, consume = build(shell, "publish"), build(shell, "consume")
    assert steps(publish) == ["bufferStore.i32", "barrier", "atomicBinOp.i32"]
    assert steps(consume)[-3:-1] in (["atomicBinOp.i32", "barrier"], ["barrier", "bufferLoad.i32"])
    for module in (publish, consume):
        assert "@dx.op.barrier(i32 80, i32 10)" in module.text
        assert module.coherence() == {1: True, 2: True}
    assert "@dx.op.barrier(i32 80, i32 11)" in build(shell, "arrays").text


def test_bytes_that_are_only_read_need_no_atomics(shell: Shell) -> None:
    assert "atomic" not in build(shell, "bytes").text


def test_endless_loops_get_exits(shell: Shell) -> None:
    assert build(shell, "endless").text.count("ret void") == 2


def test_reserved_name(shell: Shell) -> None:
    module = build(shell, "dx.op.barrier")
    name = module.info["kernels"][0]["entry_point"]
    assert f'!"{name}"' in module.text and b"\0" + name.encode() + b"\0" in module.parts()["PSV0"]
    assert "define void @dx." not in module.text
