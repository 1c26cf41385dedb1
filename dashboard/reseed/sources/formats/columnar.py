"""Parquet and Arrow, as one file or as the shards of one table."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reseed._util.imports import IMPORTING
from reseed.errors import InputError
from reseed.sources import limits
from reseed.sources.corrections import Corrections, choose
from reseed.sources.formats.json_tables import rows_table
from reseed.sources.io.files import File, damage_reported
from reseed.sources.table.model import Table
from reseed.sources.table.to_space import table_space
from reseed.space import Space
from reseed.space.reading import Advice

_WIDTHS = {"BOOLEAN": 1, "INT32": 4, "FLOAT": 4, "FIXED_LEN_BYTE_ARRAY": 2}  # bytes; the others take 8
_FLOAT_LIST = re.compile(r"list<\w+: (halffloat|float|double)")
_SHARD_MARK = re.compile(r"=|\d-of-\d|part", re.I)
NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
Tally = Callable[[int, int], None]
"""Told of more rows and bytes before they are decoded, and refuses past a limit."""


def read(file: File, corrections: Corrections) -> Space:
    return table_space(read_table(file), corrections, file.progress)


def read_table(file: File) -> Table:
    shards = file.shards or (file,)
    packed, totals = sum({shard.path: shard.packed_size for shard in shards}.values()), [0, 0]

    def tally(rows: int, size: int) -> None:
        totals[:] = totals[0] + rows, totals[1] + size
        limits.check_shape(totals[0], 1)
        limits.check_stored(totals[1], packed)

    parts = [_with_partitions(_read_shard(shard, tally), shard.name) for shard in shards]
    if len(parts) > 1 and not _SHARD_MARK.search(shards[0].name) and _name_same_rows(*parts[:2]):
        choose("member", None, [shard.name for shard in shards], noun="file")
    try:
        table = pa.concat_tables(parts, promote_options="permissive")
    except (pa.ArrowInvalid, pa.ArrowTypeError) as error:
        fact = f"The files {file.name} are not parts of one table ({error})"
        raise InputError(Advice(fact, ": name one with {}.", "member")) from error
    return replace(_as_table(table), warnings=(*_shard_warnings(file), *_tensor_warnings(table)))


def _name_same_rows(first: Any, second: Any) -> bool:
    """Files such as epoch1 and epoch2 are numbered like shards, but each holds all the rows."""
    texts = [
        field.name for field in first.schema if "string" in str(field.type) and not field.type.num_fields
    ]
    return any(
        first[name].equals(second[name]) and len(first[name].unique()) == len(first) > 3
        for name in texts
        if first.column_names.count(name) == second.column_names.count(name) == 1
    )


def has_vectors(file: File) -> bool:
    """Whether the columns' types leave no doubt."""
    with IMPORTING:
        from pyarrow.parquet import read_schema

    with file.on_disk() as plain, damage_reported("table"), pa.OSFile(str(plain.path)) as source:
        schema = read_schema(source) if _is_parquet(plain) else _arrow_reader(plain, source).schema
    return any(_FLOAT_LIST.search(str(kind)) for kind in schema.types)


def _is_parquet(file: File) -> bool:
    return file.head(4) == b"PAR1"


def _read_shard(shard: File, tally: Tally) -> Any:
    with shard.decompressed().on_disk() as plain:
        read, name = (_read_parquet, "Parquet") if _is_parquet(plain) else (_read_arrow, "Arrow")
        with damage_reported(f"{name} file"):
            return read(plain, tally)


def _read_parquet(file: File, tally: Tally) -> Any:
    """The sizes that Parquet states are of the encoded values, and a constant column encodes to nothing."""
    with IMPORTING:
        from pyarrow.parquet import ParquetFile

    with ParquetFile(file.path) as source:
        facts, schema = source.metadata, source.schema_arrow
    groups = [facts.row_group(group) for group in range(facts.num_row_groups)]
    chunks = [group.column(column) for group in groups for column in range(facts.num_columns)]
    values = sum(chunk.num_values for chunk in chunks)
    limits.check_shape(facts.num_rows, values // max(1, facts.num_rows) - 1)
    sizes = (max(c.total_uncompressed_size, c.num_values * _WIDTHS.get(c.physical_type, 8)) for c in chunks)
    tally(facts.num_rows, sum(sizes))
    # One long text may stand in every row, so texts stay in their dictionary until they are measured.
    texts = [field.name for field in schema if re.fullmatch("(large_)?(string|binary)", str(field.type))]
    with ParquetFile(file.path, read_dictionary=texts) as source:
        table = source.read()
    for position, field in enumerate(schema):
        if field.name in texts and pa.types.is_dictionary(table[position].type):
            tally(0, sum(map(_decoded_size, table[position].chunks)))
            table = table.set_column(position, field, table[position].cast(field.type))
    return table


def _decoded_size(texts: Any) -> int:
    return pc.sum(pc.binary_length(texts.dictionary).take(texts.indices)).as_py() or 0


def _arrow_reader(file: File, source: Any) -> Any:
    return pa.ipc.open_file(source) if file.head(6) == b"ARROW1" else pa.ipc.open_stream(source)


def _read_arrow(file: File, tally: Tally) -> Any:
    with pa.OSFile(str(file.path)) as source:
        reader, batches = _arrow_reader(file, source), []
        limits.check_shape(1, len(reader.schema) - 1)
        for batch in _batches(reader):
            batch.validate(full=True)  # Arrow trusts the offsets, and would read outside the file
            tally(batch.num_rows, batch.nbytes)
            batches.append(batch)
        return pa.Table.from_batches(batches, reader.schema)


def _batches(reader: Any) -> Iterator[Any]:
    if hasattr(reader, "get_batch"):
        return map(reader.get_batch, range(reader.num_record_batches))
    return iter(reader)


def _with_partitions(table: Any, name: str) -> Any:
    """A partitioned data set keeps a column in its folders' names, as in topic=sport/."""
    for key, value in re.findall(r"([^/=]+)=([^/]*)/", name):
        if key not in table.column_names:
            cell = pa.scalar(None if value == NULL_PARTITION else unquote(value), pa.string())
            table = table.append_column(key, pa.repeat(cell, table.num_rows).dictionary_encode())
    return table


def _as_table(table: Any) -> Table:
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    for position, field in enumerate(table.schema):
        # Tensors, which pandas has no type for, are stored as lists.
        if _FLOAT_LIST.search(str(stored := getattr(field.type, "storage_type", ""))):
            lists = pa.chunked_array([chunk.storage for chunk in table[position].chunks], stored)
            table = table.set_column(position, field.name, lists)
    nested = [str(kind) for kind in table.schema.types if _FLOAT_LIST.search(str(kind))]
    if nested and all("struct<" in kind for kind in nested):
        return rows_table(table.to_pylist())
    with damage_reported("table"):
        if described := table.schema.pandas_metadata:
            for column in described["columns"]:  # pandas cannot parse its own names for Arrow's nested types
                if str(column.get("numpy_type")).endswith("[pyarrow]"):
                    column["numpy_type"] = "object"
            table = table.replace_schema_metadata({"pandas": json.dumps(described)})
        return Table.of(as_frame(table))


def as_frame(table: Any) -> pd.DataFrame:
    """An Arrow table in pandas, which by itself would round whole numbers beside a null to floats."""
    frame: pd.DataFrame = table.to_pandas(split_blocks=True)
    for field, column in zip(table.schema, table.columns, strict=True):
        if (
            pa.types.is_integer(field.type)
            and column.null_count
            and table.column_names.count(field.name) == 1
        ):
            numbers = pd.arrays.IntegerArray(np.array(column.fill_null(0)), np.array(column.is_null()))
            if field.name in frame:
                frame[field.name] = numbers
    return frame


def _tensor_warnings(table: Any) -> list[str]:
    """Arrow's own tensor type stores each cell as one flat list."""
    shapes = {field.name: getattr(field.type, "shape", ()) for field in table.flatten().schema}
    return [
        f"Each cell of {name} is a {' x '.join(map(str, shape))} tensor, flattened into one vector. "
        "If those are the vectors of tokens or patches, pool them first."
        for name, shape in shapes.items()
        if sum(size > 1 for size in shape) > 1
    ]


def _shard_warnings(file: File) -> tuple[str, ...]:
    if not (count := len(file.shards)):
        return ()
    stated = re.search(r"\d-of-(\d+)", file.shards[0].name)
    missing = f". Their names promise {int(stated[1]):,}" if stated and int(stated[1]) != count else ""
    return (Advice(f"Read {count:,} files as one table{missing}", ". {} can name one.", "member"),)
