"""An `exec` engine that takes no time, so that a sweep's time is the lab's own. It scatters one word over the crop."""

import json
import sys

STEP_X, STEP_Y = 150, 40

text = json.loads(sys.stdin.readline())["options"]["text"]
print(json.dumps({"returns": "words"}), flush=True)
for line in sys.stdin:
    request = json.loads(line)
    corners = [(x, y) for y in range(0, request["height"], STEP_Y) for x in range(0, request["width"], STEP_X)]
    words = [{"text": f"{text}{x + y}", "box": [x, y, x + 40, y + 16]} for x, y in corners]
    print(json.dumps({"id": request["id"], "words": words}), flush=True)
