"""Trains ../trees.json from the examples that TestWriteExamples writes. docs/models.md has the commands."""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

# For each question: how many trees, and how many of its first features may only ever raise the odds of a yes.
# Spans are asked about for every slot, so their trees are few.
QUESTIONS = {"gutter": (120, 9), "row": (250, 9), "across": (80, 3), "down": (80, 3)}
# Real tables are few, and differ from each other more than generated ones do.
REAL_WEIGHT = 3.0


class Example(NamedTuple):
    table: str
    is_real: bool
    answer: int
    features: np.ndarray


def read(files: list[Path]) -> dict[str, list[Example]]:
    examples: dict[str, list[Example]] = defaultdict(list)
    for file in files:
        for line in file.read_text().splitlines():
            question, dataset, table, answer, *features = line.split()
            is_real = not dataset.startswith("generated-")
            examples[question].append(Example(f"{dataset} {table}", is_real, int(answer), np.array(features, dtype=float)))
    return examples


def train(examples: list[Example], trees: int, rising: int) -> HistGradientBoostingClassifier:
    sizes = Counter(e.table for e in examples)
    # A wrong answer costs a small table more of its score than a large one.
    weights = np.array([(REAL_WEIGHT if e.is_real else 1) / sizes[e.table] ** 0.5 for e in examples])
    model = HistGradientBoostingClassifier(
        max_iter=trees, learning_rate=12 / trees, max_leaf_nodes=16, min_samples_leaf=30, l2_regularization=10,
        monotonic_cst=[int(i < rising) for i in range(len(examples[0].features))],
        max_features=0.2, max_bins=63, early_stopping=False, random_state=0,
    )
    return model.fit(np.array([e.features for e in examples]), [e.answer for e in examples], weights / weights.mean())


def export(model: HistGradientBoostingClassifier) -> dict[str, object]:
    """Returns the model as ../trees.go reads it. scikit-learn has no public way to list these trees."""
    trees = [[[round(model._baseline_prediction.item(), 3)]]]
    for (tree,) in model._predictors:
        trees.append([
            [round(float(n["value"]), 3)] if n["is_leaf"]
            else [int(n["feature_idx"]), round(float(n["num_threshold"]), 4), int(n["left"]), int(n["right"])]
            for n in tree.nodes
        ])
    return {"inputs": model.n_features_in_, "trees": trees}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path, nargs="+")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent.parent / "trees.json")
    args = parser.parse_args()
    examples = read(args.examples)
    forests = {question: export(train(examples[question], *size)) for question, size in QUESTIONS.items()}
    args.out.write_text(json.dumps(forests, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
