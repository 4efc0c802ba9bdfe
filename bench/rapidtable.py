"""Score Python RapidTable beside ocrsweep's grids with its rapidocr engine.

    pip install -r bench/rapidtable-requirements.txt
    go run ./bench/rapidtable-crops -limit 60 DATA/icdar2013 crops
    python bench/rapidtable.py crops work --models .native/share/ocrsweep/models

Both sides read the same PNG files with the same weights, and `ocrsweep score` scores
both. RapidTable's answers are kept in the work folder, so a second run skips them.
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path
from statistics import mean

OCRSWEEP = Path(__file__).resolve().parent.parent / "bin/ocrsweep"


def rapidtable_html(crops: Path, models: Path) -> dict[str, str]:
    # ONNX Runtime would report to Microsoft as it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import rapid_table

    threads = {"intra_op_num_threads": 1, "inter_op_num_threads": 1}
    ocr = {f"EngineConfig.onnxruntime.{key}": value for key, value in threads.items()}
    settings = rapid_table.RapidTableInput(
        model_type=rapid_table.ModelType.SLANETPLUS,
        model_dir_or_path=models / "slanet-plus.onnx",
        engine_cfg=threads,
        ocr_params=ocr
        | {
            "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
            "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
        },
    )
    engine = rapid_table.RapidTable(settings)
    return {
        image.stem: engine(image).pred_htmls[0] or ""
        for image in sorted(crops.glob("*.png"))
    }


def ocrsweep_html(crops: Path, models: Path, grid: str) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as run:
        command: list[str | Path] = [OCRSWEEP, "sweep", "--dataset", crops]
        command += ["--engine", "rapidocr", "--grid", grid, "--workers", "1"]
        subprocess.run(
            [*command, "--models", models, "--out", run],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        lines = (Path(run) / "records.jsonl").read_bytes().splitlines()
    return {r["table"]: r.get("html", "") for r in map(json.loads, lines)}


def score(crops: Path, answers: Path) -> list[dict[str, float]]:
    command: list[str | Path] = [OCRSWEEP, "score", "--truth", crops, "--pred", answers]
    output = subprocess.check_output([*command, "--format", "json"])
    tables: list[dict[str, float]] = json.loads(output)["tables"]
    return tables


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare TEDS with RapidTable's.")
    parser.add_argument("crops", type=Path, help="a folder from rapidtable-crops")
    parser.add_argument("work", type=Path, help="where the answers are kept")
    parser.add_argument("--models", type=Path, required=True, help="the model folder")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)

    theirs = args.work / "rapidtable.json"
    if not theirs.exists():
        theirs.write_text(json.dumps(rapidtable_html(args.crops, args.models)))
    for grid in ("image", "slanet"):
        html = ocrsweep_html(args.crops, args.models, grid)
        (args.work / f"{grid}.json").write_text(json.dumps(html))

    baseline = score(args.crops, theirs)
    print("| System | Tables | TEDS | Structure | Better | Worse |")
    print("|---|---|---|---|---|---|")
    for name in ("rapidtable", "image", "slanet"):
        tables = score(args.crops, args.work / f"{name}.json")
        gaps = [a["teds"] - b["teds"] for a, b in zip(tables, baseline, strict=True)]
        print(
            f"| {name} | {len(tables)} | {mean(t['teds'] for t in tables):.3f}"
            f" | {mean(t['teds_structure'] for t in tables):.3f}"
            f" | {sum(gap > 0 for gap in gaps)} | {sum(gap < 0 for gap in gaps)} |"
        )


if __name__ == "__main__":
    main()
