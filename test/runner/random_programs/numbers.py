"""The types of numbers and of vectors of them, and the values that a program has computed."""

from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class Number:
    kind: Literal["u", "i", "f", "bool"]
    bits: int
    lanes: int = 0
    """0 for a scalar."""

    def __str__(self) -> str:
        lane = "bool" if self.kind == "bool" else f"{self.kind}{self.bits}"
        return f"@Vector({self.lanes}, {lane})" if self.lanes else lane

    @property
    def is_integer(self) -> bool:
        return self.kind in ("u", "i")

    @property
    def is_signed(self) -> bool:
        return self.kind == "i"

    @property
    def least(self) -> int:
        return -(1 << (self.bits - 1)) if self.is_signed else 0

    @property
    def greatest(self) -> int:
        return self.least + (1 << self.bits) - 1

    @property
    def lane(self) -> "Number":
        return self.with_lanes(0)

    @property
    def unsigned(self) -> "Number":
        return replace(self, kind="u")

    @property
    def truth(self) -> "Number":
        """What a comparison of two such gives."""
        return Number("bool", 1, self.lanes)

    @property
    def container(self) -> "Number":
        """The narrowest type that holds this one and has no padding in memory."""
        return self.with_bits(max(8, 1 << (self.bits - 1).bit_length()))

    @property
    def size(self) -> int:
        """The bytes of an array of its lanes' containers."""
        return self.container.bits // 8 * max(self.lanes, 1)

    def with_bits(self, bits: int) -> "Number":
        return replace(self, bits=bits)

    def with_lanes(self, lanes: int) -> "Number":
        return replace(self, lanes=lanes)

    def wrap(self, number: int) -> int:
        return (number - self.least) % (1 << self.bits) + self.least

    def splat(self, number: float | str) -> str:
        return f"@as({self}, @splat({number}))" if self.lanes else f"@as({self}, {number})"


BOOL = Number("bool", 1)
U8 = Number("u", 8)
U32 = Number("u", 32)


@dataclass(frozen=True)
class Value:
    """Something that a program can name. It is never comptime-known."""

    text: str
    type: Number
    exponents: tuple[int, int] = (0, 0)
    """Of a float: if it is finite and not zero, its magnitude lies between these powers of two."""

    def __str__(self) -> str:
        return self.text
