"""Squares numbers, on a GPU if there is one."""

import ctypes
from collections.abc import Sequence
from pathlib import Path

_library = ctypes.CDLL(str(Path(__file__).with_name("libdemo.so")))
_library.demo_architectures.restype = ctypes.c_char_p
_library.demo_square.argtypes = [ctypes.POINTER(ctypes.c_float), ctypes.c_size_t]
_library.demo_square.restype = ctypes.c_char_p


def architectures() -> str:
    """What the kernels were built for; empty in a wheel without CUDA."""
    return str(_library.demo_architectures().decode())


def square(values: Sequence[float]) -> tuple[str, list[float]]:
    """Returns "GPU" or "CPU", whichever did the work, and the squares."""
    array = (ctypes.c_float * len(values))(*values)
    place = _library.demo_square(array, len(values)).decode()
    return place, list(array)
