"""Counts a table's rows through the catalog, once for each way to sign in."""

import sys

from pyiceberg.catalog.rest import RestCatalog

catalog, provider, client = sys.argv[1:]
for way in (
    {"credential": "notebook:poppy"},
    {"credential": client, "oauth2-server-uri": provider + "/token"},
    {"credential": "notebook:wrong-secret"},
):
    try:
        table = RestCatalog("lake", uri=catalog, **way).load_table("sales.orders")
        print("rows", table.scan().to_arrow().num_rows)
    except Exception as refusal:
        print("refused", str(refusal).partition(":")[0])
