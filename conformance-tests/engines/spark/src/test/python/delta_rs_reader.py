"""Reads Delta targets with delta-rs, and tries to change them."""

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable, QueryBuilder, write_deltalake

from calls import serve

OPERATORS = {"EQUALS": "=", "AT_LEAST": ">=", "AT_MOST": "<="}


def query(table, sql):
    return pa.table(QueryBuilder().register("t", DeltaTable(table)).execute(sql).read_all())


def condition(column, operator, text):
    name, *fields = column.split(".")
    value = f'"{name}"' + "".join(f"['{field}']" for field in fields)
    if operator not in OPERATORS:
        return f"{value} {operator.replace('_', ' ')}"
    literal = text if column == "id" or column.startswith("n") else "'" + text.replace("'", "''") + "'"
    return f"{value} {OPERATORS[operator]} {literal}"


def scan(table, to):
    schema = pa.schema(DeltaTable(table).schema().to_arrow())
    pq.write_table(pa.Table.from_pylist(query(table, "SELECT * FROM t").to_pylist(), schema), to)


def ids(table, terms):
    where = " AND ".join(condition(*term) for term in terms) or "true"
    return query(table, f"SELECT id FROM t WHERE {where}")["id"].to_pylist()


def change(table, action):
    if action == "vacuum":
        DeltaTable(table).vacuum(0, dry_run=False, enforce_retention_duration=False, full=True)
    elif action == "delete":
        DeltaTable(table).delete()
    else:
        write_deltalake(table, pa.table({"id": [9], "n": pa.array([9], pa.int32())}), mode="append")


serve(scan, ids, change)
