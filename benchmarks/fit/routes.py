"""Fits `registry/assistant/leaning.json` on the model-written messages in `tests/gateway/routes/tuned.txt`."""

import json
from collections import Counter

import numpy as np

from registry.assistant.leaning import cues_of, kinds_in
from registry.assistant.routing import wording_of
from registry.providers.granite import Encoder
from registry.recall.calibration import unit
from tests.gateway.cases import cases
from tests.service import ROOT

FOLDS, STEPS, DECAY, SMALLEST = 5, 200, 0.3, 0.05
MEANING = 10  # how much the vector counts beside the cues


def weights_for(rows, labels):
    """Logistic regression, by AdaGrad."""
    weights, squares = np.zeros((2, rows.shape[1]), np.float32)
    for _ in range(STEPS):
        gradient = (1 / (1 + np.exp(-rows @ weights)) - np.float32(labels)) @ rows + DECAY * weights
        squares += gradient**2
        weights -= 0.3 * gradient / (np.sqrt(squares) + 1e-6)
    return np.where(np.abs(weights) < SMALLEST, 0, weights)


def main():
    routes, thoughts, messages = map(np.array, zip(*cases("tuned"), strict=True))
    cues = [cues_of(wording, kinds_in(wording)) for wording in map(wording_of, messages)]
    names = sorted(name for name, count in Counter(cue for each in cues for cue in each).items() if count > 1)
    rows = np.array([[name in each for name in names] for each in cues], np.float32)
    vectors = unit(Encoder().encode(messages.tolist()))
    centre, fitted = vectors.mean(axis=0), []
    for name, some, labels in (
        ("web", rows, routes != "local"),
        ("web, with vectors", np.hstack([rows, (vectors - centre) * MEANING]), routes != "local"),
        ("research", rows[routes != "local"], routes[routes != "local"] == "research"),
        ("think", rows, thoughts),
    ):
        folds = [np.arange(len(some)) % FOLDS == fold for fold in range(FOLDS)]
        right = sum(((some[out] @ weights_for(some[~out], labels[~out]) > 0) == labels[out]).sum() for out in folds)
        print(f"{name}: {right / len(some):.1%} right, held out by fold")
        fitted.append(weights_for(some, labels).astype(float))
    meaning = fitted[1][len(names) :] * MEANING
    fitted[1][names.index("")] -= meaning @ centre
    table = {
        name: np.round(weights, 2).tolist() for name, *weights in zip(names, *fitted, strict=False) if any(weights)
    }
    stored = json.dumps(
        {"cues": table, "meaning": meaning.round(2).tolist()}, ensure_ascii=False, separators=(",", ":")
    )
    (ROOT / "registry/assistant/leaning.json").write_text(stored + "\n")


if __name__ == "__main__":
    main()
