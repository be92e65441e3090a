"""The fusion paper's grid of classifiers and features on TVSum, beside its figures."""

import json
import logging
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench.context import Bench
from bench.process import output_of
from bench.table import Column, Table

# Psallidas and Spyrou (2023), Table 5, for the first four settings.
PAPER = {
    "naive-bayes": (41.8, 55.4, 46.6, 52.8),
    "knn": (52.2, 46.9, 54.3, 52.8),
    "logistic": (47.7, 57.3, 57.0, 50.2),
    "tree": (45.2, 47.1, 47.9, 47.0),
    "balanced-forest": (56.4, 57.6, 60.3, 56.9),
    "xgboost": (47.5, 50.4, 55.4, 55.1),
}
SETTINGS = {
    "HF": "fusion handcrafted {}",
    "DF": "fusion deep {}",
    "HF+DF": "fusion both {}",
    "HF+DF+DA": "fusion both {} augmented",
    "HF+DA": "fusion handcrafted {} augmented",
    "DF+DA": "fusion deep {} augmented",
}
FEWEST_VIDEOS = 3  # For folds within folds.

type Rows = dict[str, Any]


def evaluate(bench: Bench, videos: list[Path]) -> Rows:
    """The rows of the `seconds` protocol, by name, on those of TVSum's videos."""
    with tempfile.TemporaryDirectory() as name:
        tvsum = Path(name)
        (tvsum / "ydata-tvsum50.mat").symlink_to(bench.corpus / "tvsum/ydata-tvsum50.mat")
        (tvsum / "video").mkdir()
        for video in videos:
            (tvsum / "video" / video.name).symlink_to(video)
        output = output_of(
            [
                *(bench.program, "evaluate", "--dataset", tvsum, "--method", "fusion"),
                *("--features", "handcrafted,deep,both", "--object-rate", "1"),
                *("--learner", ",".join(PAPER), "--nested", "--protocol", "seconds"),
                *("--augment", bench.corpus / "summe", "--augmented", "no,yes"),
                *("--cache", bench.cache / "features", "--json"),
            ]
        )
    return {row["name"]: row for row in json.loads(output)["rows"]}


def grid(rows: Rows) -> Table:
    published = list(SETTINGS)[:4]
    headings = [heading for setting in published for heading in (setting, "Paper")]
    table = Table(
        "Fusion: classifiers and features on TVSum",
        f"Macro-F1 in %, pooled over the seconds of {rows['nested']['videos']} videos in folds by "
        "video. They are silent 224x224 re-encodes at 3 frames/s. HF are the audio and visual "
        "features, with objects from one frame a second; DF are ResNet-18's; DA adds what SumMe "
        "video there is. The paper has one split of the originals, VGG19 and more to add.",
        [Column(heading, "{:.1f}") for heading in (*headings, *list(SETTINGS)[4:])],
    )
    for learner, paper in PAPER.items():
        ours = [100 * rows[name.format(learner)]["pooled_f"] for name in SETTINGS.values()]
        pairs = zip(ours[:4], paper, strict=True)
        table.rows[learner] = [*(figure for pair in pairs for figure in pair), *ours[4:]]
    return table


def choice(rows: Rows) -> Table:
    chosen = Counter(rows["nested"]["chosen"]).most_common()
    table = Table(
        "Fusion: the setting chosen in inner folds",
        "Macro-F1 in %, of the same videos: pooled, and as the mean over videos with its standard "
        "error. The `fusion` rows have no model. `nested` takes for each fold the setting with the "
        "best mean in folds of its training videos: "
        + ", ".join(f"`{name}` ({folds})" for name, folds in chosen)
        + ".",
        [Column(heading, "{:.1f}") for heading in ("Pooled", "Mean", "Standard error")],
    )
    for name, row in rows.items():
        # A baseline comes again for the videos that are there, and replaces the one for all.
        if "learner" not in row:
            figures = [100 * row[figure] for figure in ("pooled_f", "f", "f_se")]
            table.rows[name.partition(" (same")[0]] = figures
    return table


def tables(bench: Bench) -> Iterator[Table]:
    there = sorted((bench.corpus / "tvsum/video").iterdir())
    videos = [video for video in there if re.search(bench.only, video.name)]
    if len(videos) < FEWEST_VIDEOS:
        return
    logging.info("the fusion grid on %d videos", len(videos))
    rows = evaluate(bench, videos)
    yield grid(rows)
    yield choice(rows)
