"""A kernel's parameter, and the library's rules for what it takes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kzig._array import address_of, npy_header, plain_dtype
from kzig._image import Image, spell
from kzig._native import Handle, check, encode, library, make, span_of

#: The types for which `struct` and numpy have a code, by their names in Zig.
NUMBER_CODES = {
    **{"i8": "b", "i16": "h", "i32": "i", "i64": "q", "isize": "q"},
    **{"u8": "B", "u16": "H", "u32": "I", "u64": "Q", "usize": "Q"},
    **{"f16": "e", "f32": "f", "f64": "d"},
}

_MOST_KNOWN_LAYOUTS = 1024


class Binding:
    """An argument in the device's layout, still on the host: `size` bytes at `address`."""

    def __init__(self, handle: int) -> None:
        self._handle = Handle(handle, library.kzig_binding_free)
        self.address, self.size = span_of(library.kzig_binding_bytes, handle)

    def copy_back(self, array: NDArray[Any]) -> None:
        """Gives the array that was bound what those bytes now hold."""
        # The padding of a record may be the fields of another view.
        is_direct = array.flags.c_contiguous and array.dtype.isnative and array.dtype.names is None
        result = array if is_direct else np.empty(array.shape, plain_dtype(array.dtype))
        check(library.kzig_binding_copy_back(self._handle.value, address_of(result), result.nbytes))
        if not is_direct:
            array[...] = result


class Parameter:
    """What does not suit it is a `TypeError` that does not name it."""

    def __init__(self, image: Image, kernel: bytes, index: int, info: Mapping[str, Any]) -> None:
        self.name: str = info["name"]
        self.type: str = info["type"]
        self.size: int = info["size"]
        self.is_pointer: bool = info["kind"] in ("pointer", "slice")
        self.is_writable: bool = info.get("is_writable", False)
        self.alignment: int = info.get("element_alignment", 1)
        self.is_discarded = self.name in ("", "_")
        #: For `struct`, if it is a plain number.
        self.code = NUMBER_CODES.get(self.type)
        #: The headers of the arrays that are known to be usable in place.
        self.layouts: set[bytes] = set()
        self._image = image
        self._place = (image._handle.value, kernel, index)

    def bind_array(self, array: NDArray[Any]) -> Binding:
        plain_dtype(array.dtype)
        file = npy_header(array.dtype, array.shape) + array.tobytes()
        return Binding(make(library.kzig_bind_array, *self._place, file, len(file), refusal=TypeError))

    def bind_scalar(self, value: object) -> Binding:
        return Binding(make(library.kzig_bind_text, *self._place, encode(spell(value)), refusal=TypeError))

    def check_layout(self, header: bytes) -> None:
        """That the kernel can use such an array's memory as it is."""
        if header in self.layouts:
            return
        check(library.kzig_check_layout(*self._place, header, len(header)), TypeError)
        if len(self.layouts) >= _MOST_KNOWN_LAYOUTS:
            self.layouts.clear()
        self.layouts.add(header)

    def __str__(self) -> str:
        return f"{self.name}: {self.type}"
