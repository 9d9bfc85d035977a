"""`make fit DATA=FOLDER`. docs/ranking.md says what the folder holds."""

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from benchmarks.fit.embeddings import Embeddings
from benchmarks.fit.learn import fit, listwise, logistic
from benchmarks.fit.trials import FOLDS, all_trials
from registry.recall.ranking import log_odds
from tests.service import ROOT

NEVER_FITTED = "homelab"
RANKER_SHARES = {"locomo": 5, "locomo-facts": 2, "jaquad": 2, "jsquad": 1, "jsts": 1.2, "notes": 0.7}
GATE_SHARES = {"locomo": 1, "locomo-facts": 1, "jaquad": 1, "jsquad": 1, "jsts": 1, "notes": 2}
# An indirect question and a near miss look alike. Missing the one costs more than answering the other.
CATEGORY_SHARES = {"off-topic": 1.15, "near miss": 0.08, "indirect": 0.25}
OF_THE_BEST = (
    *("coverage", "window_coverage", "bm25", "rare_matches", "words_matched", "similarity"),
    *("is_foreign", "is_turn", "speaker_named", "another_named"),
)


def shared_out(trials, key, share):
    """Weights by which each kind of trial has its share, however many there are of it."""
    counts = Counter(map(key, trials))
    return np.array([share(trial) / counts[key(trial)] for trial in trials])


def shape_share(trial):
    return 1 if trial.shape == "as given" else 0.3 if trial.shape == "keywords" else 0.12


def fit_ranker(trials):
    trials = [trial for trial in trials if trial.hits.any() and trial.shape not in ("5", "15", "200")]
    names = list(trials[0].signals)
    inputs = np.concatenate([np.array([trial.signals[name] for name in names]).T for trial in trials])
    targets = np.concatenate([(trial.hits > 0) / np.count_nonzero(trial.hits) for trial in trials])
    weights = shared_out(trials, lambda t: (t.name, t.shape), lambda t: RANKER_SHARES[t.name] * shape_share(t) ** 1.5)
    slope = listwise(np.array([len(trial.hits) for trial in trials]), targets, weights)
    return fit(names, inputs, slope, units=12, steps=150, decay=0.009)


def ranked(ranker, trial):
    """Which relevant memory each hit is, and what the gate sees."""
    if not trial.signals:
        return trial.hits, None
    order = np.argsort(ranker(trial.signals), kind="stable")[::-1]
    return trial.hits[order], {n: trial.signals[n][order[0]] for n in OF_THE_BEST if n in trial.signals} | trial.whole


def fit_gate(ranker, trials):
    """An answer that is not among the hits is no reason to let them through, unless the set is as given."""
    seen = [(trial, *ranked(ranker, trial)) for trial in trials if trial.signals]
    seen = [(t, signals) for t, hits, signals in seen if hits[:10].any() or not t.relevant or t.shape == "as given"]
    trials, names = [trial for trial, _ in seen], list(seen[0][1])

    def kind(trial):
        return trial.category if trial.category in CATEGORY_SHARES else ""

    def share(trial):
        return (
            GATE_SHARES[trial.name]
            * shape_share(trial) ** 0.6
            * CATEGORY_SHARES.get(kind(trial), 1)
            * (
                1.4 if trial.shape.endswith(",000") and not trial.relevant else 1  # where chance matches abound
            )
        )

    weights = shared_out(trials, lambda trial: (trial.name, trial.shape, kind(trial)), share)
    inputs = np.array([list(signals.values()) for _, signals in seen], np.float32)
    slope = logistic(np.array([bool(trial.relevant) for trial in trials]), weights)
    return fit(names, inputs, slope, units=12, steps=500, decay=0.001)


def fit_both(trials):
    trials = [trial for trial in trials if trial.name != NEVER_FITTED]
    ranker = fit_ranker(trials)
    return ranker, fit_gate(ranker, trials)


def judge(ranker, gate, trial):
    hits, signals = ranked(ranker, trial)
    passes = bool(signals and log_odds(gate, signals) >= 0)
    if not trial.relevant:
        return {trial.category: passes}
    rank = next((place for place, hit in enumerate(hits[:10], 1) if hit), None)
    return {"R@10": len(set(hits[:10]) - {0}) / trial.relevant, "MRR": 1 / rank if rank else 0, "passes": passes}


def report(judged):
    rows = defaultdict(lambda: defaultdict(list))
    for trial, figures in judged:
        names = [trial.name if trial.shape == "as given" else f"~ {trial.shape}"]
        if trial.name in ("notes", NEVER_FITTED) and trial.relevant and trial.shape == "as given":
            names.append(f"{trial.name}, {trial.category}")
        for name in names:
            for column, figure in figures.items():
                rows[name][column].append(figure)
    columns = ("R@10", "MRR", "passes", "off-topic", "near miss")
    print(f"  {'':<24}" + "".join(f"{column:>11}" for column in columns))
    for name, row in sorted(rows.items()):
        print(f"  {name:<24}" + "".join(f"{100 * np.mean(row[c]):11.1f}" if row[c] else " " * 11 for c in columns))


def held_out(trials):
    for fold in range(FOLDS):
        networks = fit_both([trial for trial in trials if trial.fold != fold])
        yield from ((trial, judge(*networks, trial)) for trial in trials if trial.fold == fold)


def as_json(network):
    rows = [
        f'"{name}": {json.dumps(rounded(row))}'
        for name, row in zip([*network.signals, "bias"], network.inner, strict=True)
    ]
    return f'{{"outer": {json.dumps(rounded(network.outer))}, "inner": {{\n  ' + ",\n  ".join(rows) + "\n}}"


def rounded(numbers):
    return [round(float(number), 4) + 0 for number in numbers]


def main(folder):
    embed, by_method, fitted = Embeddings(), defaultdict(list), {}
    for method, trial in all_trials(folder, embed):
        by_method[method].append(trial)
    embed.save()
    for method, trials in by_method.items():
        print(f"\n{method}, each fold judged by a fit on the other {FOLDS - 1} (%)", flush=True)
        report(held_out(trials))
        fitted[f"{method} ranker"], fitted[f"{method} gate"] = fit_both(trials)
    text = ",\n".join(f'"{name}": {as_json(network)}' for name, network in fitted.items())
    (ROOT / "registry/recall/weights.json").write_text(f"{{\n{text}\n}}\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
