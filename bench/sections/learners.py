"""Classical learners beside scikit-learn, imbalanced-learn and the xgboost package."""

import logging
import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.stats import mannwhitneyu

from bench import labelled
from bench.context import Bench
from bench.labelled import Array, Labelled
from bench.process import Command, output_of
from bench.table import SPEED_UP, Column, Table

type Labels = NDArray[np.bool_]

LEARNERS = ["naive-bayes", "knn", "logistic", "tree", "forest", "balanced-forest", "xgboost"]
FOLDS = 5
CHOSEN = 0.15
PEER = Path(__file__).parents[1] / "learner_peer.py"


@dataclass(frozen=True)
class Result:
    seconds: float
    auc: float
    macro_f1: float


def auc(scores: Array, labels: Labels) -> float:
    pairs_in_order = mannwhitneyu(scores[labels], scores[~labels]).statistic
    return float(pairs_in_order / labels.sum() / (~labels).sum())


def macro_f1(chosen: Labels, labels: Labels) -> float:
    agreed = np.array([(chosen & labels).sum(), (~chosen & ~labels).sum()])
    return float(np.mean(2 * agreed / (2 * agreed + (chosen != labels).sum())))


class Folds:
    """Split by video, standardised on the training side, and written as the drivers read them."""

    def __init__(self, videos: Sequence[Labelled], folder: Path) -> None:
        rows = np.concatenate([video.rows for video in videos])
        labels = np.concatenate(
            [video.importance > np.quantile(video.importance, 1 - CHOSEN) for video in videos]
        )
        fold_of = np.repeat(np.arange(len(videos)) % FOLDS, [len(video.rows) for video in videos])
        self.row_count, self.column_count = rows.shape
        self._held_out: dict[Path, Labels] = {}
        for number in range(FOLDS):
            training = fold_of != number
            deviations = rows[training].std(axis=0)
            scaled = (rows - rows[training].mean(axis=0)) / np.where(deviations > 0, deviations, 1)
            fold = folder / str(number)
            fold.mkdir()
            scaled[training].astype(np.float32).tofile(fold / "rows")
            labels[training].astype(np.float32).tofile(fold / "targets")
            scaled[~training].astype(np.float32).tofile(fold / "queries")
            self._held_out[fold] = labels[~training]

    def run(self, driver: Command, learner: str) -> Result:
        """The means over the folds."""
        threads = len(os.sched_getaffinity(0))
        output = output_of(
            [*driver, learner, str(threads), str(self.column_count), *self._held_out]
        )
        results = []
        for line, labels in zip(output.splitlines(), self._held_out.values(), strict=True):
            seconds, scores = np.split(np.array(line.split(), float), [1])
            results.append([seconds[0], auc(scores, labels), macro_f1(scores > 0.5, labels)])
        return Result(*np.mean(results, axis=0))


def compare(bench: Bench, name: str, folds: Folds) -> Table:
    table = Table(
        f"Learners on {name}",
        f"{folds.row_count:,} rows by {folds.column_count}; a video's top {CHOSEN:.0%} are chosen. "
        f"Means of {FOLDS} folds, split by video and run once. Times are of fitting and "
        "predicting alone. The overall speed-up includes XGBoost.",
        [
            *(Column(heading, "{:.3f}") for heading in ("AUC", "Peer", "Macro-F1", "Peer")),
            Column("Gap", "{:.3f}", max),
            *(Column(heading, "{:.1f}") for heading in ("ms", "Peer")),
            SPEED_UP,
        ],
    )
    for learner in LEARNERS:
        logging.info("%s on %s", learner, name)
        ours = folds.run([bench.program.with_name("learner_driver")], learner)
        peer = folds.run([bench.peers.python, "-P", PEER], learner)
        table.rows[learner] = [
            *(ours.auc, peer.auc, ours.macro_f1, peer.macro_f1),
            max(abs(ours.auc - peer.auc), abs(ours.macro_f1 - peer.macro_f1)),
            *(ours.seconds * 1000, peer.seconds * 1000, peer.seconds / ours.seconds),
        ]
    return table


def tables(bench: Bench) -> Iterator[Table]:
    inputs = {
        "SumMe's stored feature": labelled.summe(bench),
        "TVSum's cues": labelled.tvsum(bench, labelled.feature_set(bench, "auto")),
        "TVSum's coding features": labelled.tvsum(bench, labelled.feature_set(bench, "coding")),
        "TVSum's thumbnails": labelled.tvsum(bench, labelled.thumbnails(bench)),
    }
    for name, videos in inputs.items():
        if re.search(bench.only, name):
            with tempfile.TemporaryDirectory() as folder:
                yield compare(bench, name, Folds(list(videos), Path(folder)))
