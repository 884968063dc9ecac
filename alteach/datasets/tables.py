"""Users' own tables: CSV, TSV, xlsx, ARFF, LIBSVM and DataFrames."""

from alteach.tables.reader import read_table
from alteach.tables.table import Table

__all__ = ["Table", "read_table"]
