"""Lets the Java tests call a script's functions: one JSON request a line, one reply a line."""

import json
import sys
import traceback


def serve(*functions):
    by_name = {function.__name__: function for function in functions}
    for line in sys.stdin.buffer:
        request = json.loads(line)
        try:
            reply = {"result": by_name[request["function"]](**request["arguments"])}
        except Exception:
            reply = {"error": traceback.format_exc()}
        print(json.dumps(reply), flush=True)
