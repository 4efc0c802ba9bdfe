"""Print each arm's engine CPU time per table, as a ratio to the first arm's too, and its TEDS, by table size.

python bench/cpu_ratios.py RUN
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

SIZES = {"all": range(sys.maxsize), "<=20": range(21), "21-50": range(21, 51), "51-100": range(51, 101)}
SIZES[">100"] = range(101, sys.maxsize)


def main(run: Path) -> None:
    arms: dict[str, list[dict[str, Any]]] = defaultdict(list)
    with (run / "records.jsonl").open(encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            arms[record["arm"]].append(record)
    if len({frozenset(record["table"] for record in records) for records in arms.values()}) != 1:
        sys.exit(f"{run}: the arms did not all read the same tables")
    if any(record["status"] != "ok" for records in arms.values() for record in records):
        sys.exit(f"{run}: some tables failed, so their engine time is not known")

    print("| Cells | n | Arm | TEDS | Wrong numbers | CPU ms per table | Times the first arm |")
    print("|---|---|---|---|---|---|---|")
    for label, size in SIZES.items():
        first = 0.0
        for arm, records in arms.items():
            if chosen := [record for record in records if record["cells"] in size]:
                cpu = fmean(record["engine_cpu_ms"] for record in chosen)
                teds = fmean(record["teds"] for record in chosen)
                wrong = sum(record["counts"]["wrong_numbers"] for record in chosen)
                first = first or cpu
                print(f"| {label} | {len(chosen)} | `{arm}` | {teds:.4f} | {wrong} | {cpu:.0f} | {cpu / first:.2f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
