"""What the adapters share."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

Message = dict[str, Any]
# An adapter's start(threads, options) returns its greeting, and the function that answers a request.
Started = tuple[Message, Callable[[Message], Message]]


def typed(value: str) -> Any:
    """Reads an option as a number, boolean or list where it is one."""
    try:
        return json.loads(value.lower() if value in ("True", "False") else value)
    except ValueError:
        return value


def hashes(files: Iterable[Path]) -> dict[str, str]:
    found = {}
    for path in files:
        # In pieces, since the peak memory is measured.
        digest = hashlib.sha256()
        with path.open("rb") as file:
            while piece := file.read(1 << 20):
                digest.update(piece)
        found[path.name] = digest.hexdigest()
    return found


def word(text: str, corners: Sequence[Any], confidence: float, line: int) -> Message:
    xs, ys = [float(x) for x, _ in corners], [float(y) for _, y in corners]
    box = [min(xs), min(ys), max(xs), max(ys)]
    return {"text": text, "box": box, "line": line, "confidence": round(float(confidence), 3)}
