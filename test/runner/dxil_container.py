"""Writes DXIL containers, right and wrong ones, for the tests of the emulator."""

import math
import struct
from collections.abc import Mapping

MASK = 2**32 - 1
ROTATIONS = ((7, 12, 17, 22), (5, 9, 14, 20), (4, 11, 16, 23), (6, 10, 15, 21))
COMPUTE_SHADER_6 = 0x50060


def words(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}I", *values)


def digest(data: bytes) -> bytes:
    """MD5's rounds, with the padding of Microsoft's validator."""
    whole = len(data) // 64 * 64
    start, rest = data[:whole], data[whole:] + b"\x80"
    if len(rest) > 56:
        start, rest = start + rest.ljust(64, b"\0"), b""
    padded = start + words(8 * len(data)) + rest.ljust(56, b"\0") + words(2 * len(data) | 1)
    state = [0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476]
    for block in struct.iter_unpack("<16I", padded):
        a, b, c, d = state
        for step in range(64):
            mixed = (b & c | ~b & d, b & d | c & ~d, b ^ c ^ d, c ^ (b | ~d))[step // 16]
            word = block[(step, 5 * step + 1, 3 * step + 5, 7 * step)[step // 16] % 16]
            total = (a + mixed + int(abs(math.sin(step + 1)) * 2**32) + word) & MASK
            rotation = ROTATIONS[step // 16][step % 4]
            a, b, c, d = d, (b + (total << rotation | total >> 32 - rotation)) & MASK, b, c
        state = [(old + new) & MASK for old, new in zip(state, (a, b, c, d), strict=True)]
    return words(*state)


def signed(code: bytes) -> bytes:
    return code[:4] + digest(code[20:]) + code[20:]


def parts_of(bitcode: bytes, minor: int, features: int, group_size: tuple[int, ...]) -> dict[str, bytes]:
    """Only what the emulator reads of them is filled in."""
    return {
        "SFI0": struct.pack("<Q", features),
        "ISG1": words(0, 8),
        "OSG1": words(0, 8),
        "PSV0": words(48) + bytes(36) + words(*group_size),
        "DXIL": words(COMPUTE_SHADER_6 + minor, 6 + len(bitcode) // 4)
        + b"DXIL"
        + words(0x100, 16, len(bitcode))
        + bitcode,
    }


def container(parts: Mapping[str, bytes]) -> bytes:
    offsets, content = [], b""
    header_size = 32 + 4 * len(parts)
    for name, data in parts.items():
        offsets.append(header_size + len(content))
        content += name.encode() + words(len(data)) + data
    return signed(b"DXBC" + bytes(16) + words(1, header_size + len(content), len(parts), *offsets) + content)
