"""Turn a table or a document into the bytes of a CSV, Parquet or JSON file."""

import codecs
import io
import json
import re
from datetime import date, time
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow.csv import write_csv
from pyarrow.parquet import write_table

from reseed.present.packing import finite

_SIGNS = "=+\\-@＝＋－＠"
_FORMULA = re.compile(f"[\t\r\n]|[\\s\0]*[{_SIGNS}]")
# Where lists are separated by semicolons, a spreadsheet ignores our quotes and starts a cell at these too.
_LATER_FORMULA = re.compile(f'(?<=[;\r\n])(?=[ "\0]*[{_SIGNS}])')
# A number with its sign, such as -1,250.5 or a phone's +4917612345, is no formula. Nor is a dash alone.
_SIGNED = re.compile(r"-|[-+][0-9.,]*[0-9]\.?([eE][+-]?[0-9]+|%)?")


def storable(text: str) -> str:
    """UTF-8 cannot hold half of a surrogate pair, which JSON sources and file names can bring."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def inert(text: str) -> str:
    """The text with an apostrophe before whatever a spreadsheet would run as a formula."""
    if _SIGNED.fullmatch(text.strip(" ")):
        return text
    return "'" * bool(_FORMULA.match(text)) + _LATER_FORMULA.sub("'", text)


def as_csv(table: pd.DataFrame) -> bytes:
    """All text is quoted, and the file starts with the byte-order mark by which Excel knows UTF-8."""
    safe = table.copy(deep=False)
    for name, column in table.items():
        if column.dtype.kind == "O":
            safe[name] = column.map(inert, na_action="ignore")
        elif column.dtype.kind == "M":  # Arrow would give a plain day a time, to nine decimals
            safe[name] = column.astype(str).where(column.notna(), None)
    columns, file = pa.Table.from_pandas(safe, preserve_index=False), io.BytesIO()
    file.write(codecs.BOM_UTF8)
    write_csv(columns.rename_columns([inert(name) for name in columns.column_names]), file)
    return file.getvalue()


def as_parquet(table: pd.DataFrame, header: dict[str, Any]) -> bytes:
    """The header is kept as JSON in the file's metadata, under "reseed"."""
    columns, file = pa.Table.from_pandas(table, preserve_index=False), io.BytesIO()
    write_table(columns.replace_schema_metadata(columns.schema.metadata | {b"reseed": as_json(header)}), file)
    return file.getvalue()


def as_json(document: dict[str, Any]) -> bytes:
    # Python spells a lone surrogate as JSON does, so even that text is kept.
    return json.dumps(document, ensure_ascii=False, allow_nan=False).encode(errors="backslashreplace")


def as_records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """The rows in JSON's own types, with None for what is missing."""
    columns = [_json_values(column) for _, column in table.items()]
    return [dict(zip(table.columns, row, strict=True)) for row in zip(*columns, strict=True)]


def _json_values(column: "pd.Series[Any]") -> list[Any]:
    if column.dtype == np.float32:
        return [finite(value) for value in _briefly(column.to_numpy())]
    return [None if gone else _json_value(value) for value, gone in zip(column, column.isna(), strict=True)]


def _json_value(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.dtype == np.float32:
        return list(map(finite, _briefly(value)))
    if isinstance(value, np.ndarray | list | tuple):
        return list(map(_json_value, value))
    if isinstance(value, dict):
        return {str(key): _json_value(item) for key, item in value.items()}
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, float | np.floating):
        return finite(float(value))
    value = value.item() if isinstance(value, np.generic) else value
    return value if isinstance(value, str | int | None) else str(value)


def _briefly(values: Any) -> list[float]:
    """A float32 widened as it is would be written with 17 digits, half of them meaningless."""
    return list(map(float, values.astype(str).tolist()))
