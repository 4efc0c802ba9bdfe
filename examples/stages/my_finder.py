"""A finder that takes the lower half of each page for a table. It speaks the protocol of docs/exec.md."""

import json
import sys

opening = json.loads(sys.stdin.readline())
print(json.dumps({"returns": "boxes"}), flush=True)

for line in sys.stdin:
    request = json.loads(line)
    boxes = [[0, request["height"] / 2, request["width"], request["height"]]]
    print(json.dumps({"id": request["id"], "boxes": boxes}), flush=True)
