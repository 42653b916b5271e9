"""Reads Iceberg tables with PyIceberg, for PyIceberg.java."""

import math
from datetime import date, datetime
from decimal import Decimal
from functools import reduce
from pathlib import Path

import polars
import pyarrow.parquet as pq
from pyiceberg import expressions
from pyiceberg.table import StaticTable

from calls import serve

PARSERS = {
    "boolean": lambda text: text == "true",
    "int": int,
    "long": int,
    "float": float,
    "double": float,
    "decimal": Decimal,
    "string": str,
    "date": date.fromisoformat,
    "timestamptz": datetime.fromisoformat,
}

COMPARISONS = {
    "EQUALS": expressions.EqualTo,
    "AT_LEAST": expressions.GreaterThanOrEqual,
    "AT_MOST": expressions.LessThanOrEqual,
}

NULL_TESTS = {"IS_NULL": expressions.IsNull, "IS_NOT_NULL": expressions.NotNull}


def load(table):
    version = Path(table, "metadata", "version-hint.text").read_text().strip()
    return StaticTable.from_metadata(f"{table}/metadata/v{version}.metadata.json")


def predicate(schema, column, operator, text):
    if operator in NULL_TESTS:
        return NULL_TESTS[operator](column)
    value = PARSERS[str(schema.find_type(column)).partition("(")[0]](text)
    if isinstance(value, float) and math.isnan(value):
        return expressions.IsNaN(column)
    return COMPARISONS[operator](column, value)


def dump(table, to):
    pq.write_table(load(table).scan().to_arrow(), to)


def dump_by_polars(table, to):
    polars.scan_iceberg(load(table)).collect().write_parquet(to)


def ids(table, terms):
    loaded = load(table)
    row_filter = reduce(expressions.And, (predicate(loaded.schema(), *term) for term in terms))
    return loaded.scan(row_filter).to_arrow()["id"].to_pylist()


serve(dump, dump_by_polars, ids)
