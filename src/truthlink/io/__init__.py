"""Files and frames in, tables of text out; and frames back to files."""

from truthlink.io.reading import read
from truthlink.io.table import Table, listed, loosely, plain_header, stripped
from truthlink.io.writing import FORMATS, check_fits, write

__all__ = ["FORMATS", "Table", "check_fits", "listed", "loosely", "plain_header", "read", "stripped", "write"]
