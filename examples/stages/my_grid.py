"""A grid of four rows and three columns, all of one size. It speaks the protocol of docs/exec.md."""

import json
import sys

opening = json.loads(sys.stdin.readline())
print(json.dumps({"returns": "grid"}), flush=True)

for line in sys.stdin:
    request = json.loads(line)
    width, height = request["width"] / 3, request["height"] / 4
    cells = [
        {"row": row, "col": col, "area": [col * width, row * height, (col + 1) * width, (row + 1) * height]}
        for row in range(4)
        for col in range(3)
    ]
    print(json.dumps({"id": request["id"], "cells": cells}), flush=True)
