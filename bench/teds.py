"""Time ocrsweep's TEDS beside two other implementations, on one thread.

    pip install -r bench/teds-requirements.txt
    python bench/teds.py

Every side starts from the same two HTML strings. ocrsweep's time covers both the
content and the structure score, and a peer's only the content score.
"""

import json
import re
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import docling_metrics_table as docling  # type: ignore[import-not-found,import-untyped,unused-ignore]
import table_recognition_metric as reference  # type: ignore[import-not-found,import-untyped,unused-ignore]

ROOT = Path(__file__).resolve().parent.parent
PAIRS = ROOT / "metrics/testdata/teds/large"
SECONDS_PER_PAIR = 1

Scorer = Callable[[str, str], object]


def our_seconds() -> dict[str, float]:
    command = ["go", "test", "./metrics", "-run=^$", "-bench=^BenchmarkTEDS$", "-cpu=1"]
    command.append(f"-benchtime={SECONDS_PER_PAIR}s")
    output = subprocess.check_output(command, cwd=ROOT, text=True)
    lines = re.findall(
        r"^BenchmarkTEDS/(\S+)\s+\d+\s+([\d.]+) ns/op", output, re.MULTILINE
    )
    return {pair: float(nanoseconds) / 1e9 for pair, nanoseconds in lines}


def peers() -> dict[str, Scorer]:
    python_teds = reference.TEDS()
    only_teds = [docling.docling_metrics_table.TableMetricKind.TEDS]
    cpp_teds = docling.TableMetric(metrics=only_teds)

    def run_docling(truth: str, pred: str) -> object:
        sample = docling.TableMetricHTMLInputSample(id="", html_a=truth, html_b=pred)
        return cpp_teds.evaluate_sample(sample)

    return {
        "table-recognition-metric": lambda truth, pred: python_teds(pred, truth),
        "docling-metrics-table": run_docling,
    }


def mean_seconds(scorer: Scorer, truth: str, pred: str) -> float:
    start, calls = time.perf_counter(), 0
    while time.perf_counter() - start < SECONDS_PER_PAIR:
        scorer(truth, pred)
        calls += 1
    return (time.perf_counter() - start) / calls


def print_row(pair: str, ours: float, theirs: list[float]) -> None:
    cells = [f"{peer * 1e3:.1f} ({peer / ours:.0f}x)" for peer in theirs]
    print(f"| {pair} | {ours * 1e3:.2f} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    truths = json.loads((PAIRS / "truth.json").read_text(encoding="utf-8"))
    preds = json.loads((PAIRS / "pred.json").read_text(encoding="utf-8"))
    ours, scorers = our_seconds(), peers()
    print(f"| Pair | ocrsweep, ms | {' | '.join(f'{name}, ms' for name in scorers)} |")
    print("|---" * (2 + len(scorers)) + "|")
    rows = []
    for pair, truth in truths.items():
        row = [mean_seconds(s, truth["html"], preds[pair]) for s in scorers.values()]
        print_row(pair, ours[pair], row)
        rows.append(row)
    print_row("All", sum(ours.values()), [sum(c) for c in zip(*rows, strict=True)])


if __name__ == "__main__":
    main()
