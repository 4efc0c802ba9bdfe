"""An engine that returns one word: the size of the picture. It speaks the protocol of docs/exec.md."""

import json
import sys

opening = json.loads(sys.stdin.readline())
# Load the model here, on opening["threads"] threads, with opening["options"].
print(json.dumps({"returns": "words", "versions": {"my-engine": "1.0"}}), flush=True)

for line in sys.stdin:
    request = json.loads(line)
    with open(request["image"], "rb") as image:
        text = f"{len(image.read())} bytes"
    words = [{"text": text, "box": [0, 0, request["width"], request["height"]]}]
    print(json.dumps({"id": request["id"], "words": words}), flush=True)
