"""An engine that takes whole pages, and returns a caption and a table. It speaks the protocol of docs/exec.md."""

import json
import sys

opening = json.loads(sys.stdin.readline())
print(json.dumps({"returns": "page"}), flush=True)

for line in sys.stdin:
    request = json.loads(line)
    blocks = [
        {"kind": "caption", "text": "Table 1: The size of this page", "caption_of": 2},
        {"kind": "table", "html": f"<table><tr><td>{request['width']}<td>{request['height']}</table>"},
    ]
    print(json.dumps({"id": request["id"], "blocks": blocks}), flush=True)
