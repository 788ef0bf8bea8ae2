"""The arrays of a store while they grow: .npy files that are written in pieces, in any order."""

import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pddlkit.grounding.ground_task import GroundTask
from pddlkit.space.graph import words_for
from pddlkit.space.store import TYPES

Array = NDArray[Any]

HEADER_BYTES = 128
_BYTES_AT_ONCE = 1 << 20
_CRC_POLYNOMIAL, _ONE = 0xEDB88320, 1 << 31


class Piece(NamedTuple):
    """Consecutive rows of an array."""

    rows: int = 0
    size: int = 0
    crc: int = 0

    def then(self, other: "Piece") -> "Piece":
        """Appending n bits multiplies a CRC by x to the n, so no data is read again."""
        crc, power, bits = self.crc, _ONE >> 1, 8 * other.size
        while bits and crc:
            crc = _product(crc, power) if bits & 1 else crc
            power, bits = _product(power, power), bits >> 1
        return Piece(self.rows + other.rows, self.size + other.size, crc ^ other.crc)


class ArrayFiles:
    def __init__(self, folder: Path, task: GroundTask) -> None:
        self.folder = folder
        self.width = words_for(len(task.facts))
        self.types = TYPES | {"actions": "<u2" if len(task.actions) <= 1 << 16 else "<u4"}

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.npy"

    def row_bytes(self, name: str) -> int:
        return int(self.types[name][2]) * (self.width if name == "states" else 1)

    def write(self, name: str, first: int, values: Array | memoryview) -> Piece:
        data = np.ascontiguousarray(values, self.types[name]).reshape(-1).view(np.uint8).data
        start = HEADER_BYTES + first * self.row_bytes(name)
        with open(self.path(name), "r+b") as file:
            file.seek(start)
            file.write(data)
            if len(data) >= _BYTES_AT_ONCE and hasattr(os, "posix_fadvise"):
                # This starts the writing to disk, which would otherwise all wait for the end.
                os.posix_fadvise(file.fileno(), start, len(data), os.POSIX_FADV_DONTNEED)
        return Piece(len(data) // self.row_bytes(name), len(data), zlib.crc32(data))

    def read(self, name: str, first: int, end: int) -> Array:
        """Flat, also for states."""
        size, kind = self.row_bytes(name), np.dtype(self.types[name])
        count, start = (end - first) * size // kind.itemsize, HEADER_BYTES + first * size
        return np.fromfile(self.path(name), kind, count, offset=start)

    def parts(self, name: str, first: int, end: int) -> Iterator[tuple[int, Array]]:
        """The rows in bounded memory, each part with the number of its first."""
        step = max(1, _BYTES_AT_ONCE // self.row_bytes(name))
        for start in range(first, end, step):
            yield start, self.read(name, start, min(end, start + step))

    def measure(self, name: str, rows: int) -> Piece:
        crc = 0
        for _, values in self.parts(name, 0, rows):
            crc = zlib.crc32(values.data, crc)
        return Piece(rows, rows * self.row_bytes(name), crc)

    def finish(self, name: str, rows: int) -> None:
        shape = (rows, self.width) if name == "states" else (rows,)
        header = {"descr": self.types[name], "fortran_order": False, "shape": shape}
        with open(self.path(name), "r+b") as file:
            np.lib.format.write_array_header_1_0(file, header)
            assert file.tell() == HEADER_BYTES
            file.truncate(HEADER_BYTES + rows * self.row_bytes(name))
            file.flush()
            os.fsync(file.fileno())


def _product(left: int, right: int) -> int:
    """Of two polynomials, modulo that of CRC-32. The highest bit is the constant term."""
    result = 0
    for bit in reversed(range(32)):
        result ^= right * (left >> bit & 1)
        right = right >> 1 ^ _CRC_POLYNOMIAL * (right & 1)
    return result
