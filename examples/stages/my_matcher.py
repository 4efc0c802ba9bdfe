"""A matcher that puts each word into the cell that holds its middle. It speaks the protocol of docs/exec.md."""

import json
import sys

opening = json.loads(sys.stdin.readline())
print(json.dumps({"returns": "cells"}), flush=True)


def holds(area: list[float], box: list[float]) -> bool:
    return area[0] <= (box[0] + box[2]) / 2 < area[2] and area[1] <= (box[1] + box[3]) / 2 < area[3]


for line in sys.stdin:
    request = json.loads(line)
    for cell in request["cells"]:
        cell["text"] = " ".join(word["text"] for word in request["words"] if holds(cell["area"], word["box"]))
    print(json.dumps({"id": request["id"], "cells": request["cells"]}), flush=True)
