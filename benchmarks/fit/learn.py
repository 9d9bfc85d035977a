"""Gradient descent for the networks of `registry/recall/ranking.py`."""

import numpy as np

from registry.recall.ranking import Network


def fit(names, inputs, slope, *, units, steps, decay, seed=0):
    """`slope` takes a score for each row of `inputs`, and gives the loss's derivative by each."""
    dice = np.random.default_rng(seed)
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 0.05
    rows = np.column_stack([(inputs - mean) / spread, np.ones(len(inputs))]).astype(np.float32)
    weights = [np.float32(dice.normal(0, 0.1, shape)) for shape in ((len(names) + 1, units + 1), units + 1)]
    inner, outer = weights
    outer[0] = 1
    moments = [[np.zeros_like(part), np.zeros_like(part)] for part in weights]
    for step in range(1, steps + 1):
        active = rows @ inner
        np.maximum(active[:, 1:], 0, out=active[:, 1:])
        by_score = np.float32(slope(active @ outer))
        by_outer = by_score @ active + decay * outer
        passes = (active > 0).astype(np.float32)
        passes[:, 0], by_outer[0] = 1, 0
        by_inner = (rows.T @ (passes * by_score[:, None])) * outer + decay * inner
        rate = 0.04 * (1 - step / (steps + 1))
        for part, gradient, (first, second) in zip(weights, (by_inner, by_outer), moments, strict=True):  # Adam
            first += 0.1 * (gradient - first)
            second += 0.01 * (gradient**2 - second)
            part -= rate * first / (1 - 0.9**step) / (np.sqrt(second / (1 - 0.99**step)) + 1e-8)
    scaled = inner[:-1] / spread[:, None]
    return Network(names, np.float32(np.vstack([scaled, inner[-1] - mean @ scaled])), outer)


def listwise(lengths, targets, weights):
    """Cross-entropy of the softmax over each query's candidates. `targets` sum to 1 in each."""
    starts = np.cumsum(lengths) - lengths
    row_weights = np.repeat(weights / weights.sum(), lengths)

    def slope(scores):
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), lengths))
        return row_weights * (odds / np.repeat(np.add.reduceat(odds, starts), lengths) - targets)

    return slope


def logistic(labels, weights):
    return lambda scores: weights / weights.sum() * (np.exp(-np.logaddexp(0, -scores)) - labels)
