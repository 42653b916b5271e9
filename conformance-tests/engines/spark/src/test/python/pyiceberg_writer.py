"""Writes Iceberg tables with PyIceberg. Each call draws what it needs from its seed."""

from itertools import count
from pathlib import Path
from random import Random

import pyarrow as pa
from pyiceberg.catalog import load_catalog

from calls import serve

IDS = count()
TABLES = {}


def create(table, partitioned):
    Path(table).mkdir(parents=True)
    catalog = load_catalog("test", type="in-memory", warehouse=table)
    catalog.create_namespace("test")
    schema = pa.schema([("id", pa.int64()), ("p", pa.string()), ("n", pa.int32())])
    TABLES[table] = catalog.create_table("test.t", schema, location=table)
    if partitioned:
        TABLES[table].update_spec().add_identity("p").commit()
    point(table)


def point(table):
    current = Path(TABLES[table].metadata_location)
    current.with_name("version-hint.text").write_text(current.name)


def rows(table, random):
    schema = TABLES[table].schema().as_arrow()
    values = {pa.int32(): [None, -7, 2**31 - 1], pa.large_string(): [None, "x y", "é", "z" * 40]}
    drawn = [
        {field.name: next(IDS) if field.name == "id" else random.choice(values[field.type]) for field in schema}
        for _ in range(5)
    ]
    return pa.Table.from_pylist(drawn, schema)


def step(function):
    def run(table, seed):
        function(table, Random(seed))
        point(table)

    run.__name__ = function.__name__
    return run


@step
def create_plain(table, random):
    create(table, False)


@step
def create_partitioned(table, random):
    create(table, True)


@step
def append(table, random):
    TABLES[table].append(rows(table, random))


@step
def delete(table, random):
    TABLES[table].delete(f"id = {random.randrange(next(IDS))} or p = 'x y'")


@step
def overwrite(table, random):
    TABLES[table].overwrite(rows(table, random), f"id > {random.randrange(next(IDS))}")


@step
def add_column(table, random):
    TABLES[table].update_schema().union_by_name(pa.schema([(f"c{next(IDS)}", pa.string())])).commit()


@step
def rename_column(table, random):
    TABLES[table].update_schema().rename_column(TABLES[table].schema().fields[2].name, f"n{next(IDS)}").commit()


@step
def roll_back(table, random):
    snapshot = random.choice(TABLES[table].snapshots())
    TABLES[table].manage_snapshots().set_current_snapshot(snapshot_id=snapshot.snapshot_id).commit()


serve(create_plain, create_partitioned, append, delete, overwrite, add_column, rename_column, roll_back)
