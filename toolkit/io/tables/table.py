from toolkit.io.tables.columns import Columns as Table  # noqa: F401
