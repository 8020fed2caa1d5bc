"""Pajek: networks (.net), projects that add partitions and vectors (.paj), and partitions (.clu)."""

from toolkit.io.formats.pajek.reading import read
from toolkit.io.formats.pajek.sections import partition_names, read_clu
from toolkit.io.formats.pajek.writing import write

__all__ = ["partition_names", "read", "read_clu", "write"]
