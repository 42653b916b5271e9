"""Writes Delta tables with delta-rs, for DeltaRs.java."""

import re
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable, write_deltalake

from calls import serve

TYPES = {
    "boolean": pa.bool_(),
    "int": pa.int32(),
    "bigint": pa.int64(),
    "float": pa.float32(),
    "double": pa.float64(),
    "string": pa.string(),
    "date": pa.date32(),
    "timestamp": pa.timestamp("us", "UTC"),
}


def arrow_type(name):
    decimal = re.fullmatch(r"decimal\((\d+),(\d+)\)", name)
    return pa.decimal128(*map(int, decimal.groups())) if decimal else TYPES[name]


def arrow_table(fields, rows):
    schema = pa.schema(pa.field(f["name"], arrow_type(f["type"]), f["nullable"]) for f in fields)
    columns = [pa.array(texts, pa.string()).cast(f.type) for f, texts in zip(schema, zip(*rows))]
    return pa.table(columns, schema=schema)


def create(table, partition_by, stats_as_struct, **data):
    configuration = {
        "delta.checkpoint.writeStatsAsStruct": str(stats_as_struct).lower(),
        "delta.checkpoint.writeStatsAsJson": str(not stats_as_struct).lower(),
    }
    write_deltalake(
        table, arrow_table(**data), partition_by=partition_by or None, configuration=configuration
    )


def append(table, **data):
    write_deltalake(table, arrow_table(**data), mode="append", schema_mode="merge")


def overwrite(table, **data):
    write_deltalake(table, arrow_table(**data), mode="overwrite")


def delete(table, where):
    DeltaTable(table).delete(where)


def update(table, where, to):
    DeltaTable(table).update(updates=to, predicate=where)


def merge(table, **data):
    (
        DeltaTable(table)
        .merge(arrow_table(**data), "t.id = s.id", source_alias="s", target_alias="t")
        .when_matched_delete("t.id % 3 = 0")
        .when_matched_update_all()
        .when_not_matched_insert_all()
        .execute()
    )


def optimize(table):
    DeltaTable(table).optimize.compact()


def restore(table, version):
    DeltaTable(table).restore(version)


def checkpoint(table):
    DeltaTable(table).create_checkpoint()


def nullability(table):
    return {field.name: field.nullable for field in DeltaTable(table).schema().fields}


def dump(table, to, file_column):
    """Writes the table's rows, each with its file's name, to one Parquet file.

    The log gives only the live files and their partition values. delta-rs's own scans also trust
    its statistics and NOT NULL, which are what the tests doubt.
    """
    delta = DeltaTable(table)
    fields = [field.with_nullable(True) for field in pa.schema(delta.schema().to_arrow())]
    schema = pa.schema([*fields, pa.field(file_column, pa.string())])
    rows = []
    for add in pa.table(delta.get_add_actions(flatten=True)).to_pylist():
        constants = {name: add[f"partition.{name}"] for name in delta.metadata().partition_columns}
        constants[file_column] = add["path"]
        stored = pq.ParquetFile(f"{table}/{unquote(add['path'])}").read()
        rows += [row | constants for row in stored.to_pylist()]
    pq.write_table(pa.Table.from_pylist(rows, schema), to)


serve(
    create,
    append,
    overwrite,
    delete,
    update,
    merge,
    optimize,
    restore,
    checkpoint,
    nullability,
    dump,
)
