"""Speaks the exec protocol for the adapter that the first argument names."""

import importlib
import json
import os
import platform
import shlex
import sys
import traceback
from typing import Any

PACKAGES = {
    "pyrapidocr": "rapidocr onnxruntime",
    "easyocr": "easyocr",
    "docling": "docling onnxruntime",
    "tatr": "transformers timm",
    "tableformer": "'docling-ibm-models[opencv-python-headless]'",
}


def failure(error: Exception) -> dict[str, str]:
    traceback.print_exception(error)
    return {"error": f"{type(error).__name__}: {error}"}


def main(name: str) -> None:
    # From here on, whatever a library prints, even from native code, goes to standard error.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    # ONNX Runtime would report to Microsoft as it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"

    def send(message: dict[str, Any]) -> None:
        print(json.dumps(message), file=answers, flush=True)

    opening = json.loads(sys.stdin.buffer.readline())
    try:
        adapter = importlib.import_module(f"{name}_adapter")
        greeting, read = adapter.start(opening)
    except ImportError as error:
        cure = f"{shlex.quote(sys.executable)} -m pip install {PACKAGES[name]}"
        return send({"error": f"{error}. Install it with: {cure}"})
    except Exception as error:  # noqa: BLE001 (the sweep reports it)
        return send(failure(error))
    greeting["versions"]["python"] = platform.python_version()
    send(greeting)

    for line in sys.stdin.buffer:
        request = json.loads(line)
        try:
            answer = read(request)
        except Exception as error:  # noqa: BLE001 (it spoils one table only)
            answer = failure(error)
        send({"id": request["id"], **answer})


if __name__ == "__main__":
    main(sys.argv[1])
