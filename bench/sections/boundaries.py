"""F1 of shot boundaries on labelled and synthetic clips, beside PySceneDetect."""

import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from bench import measures, synthetic_shots
from bench.context import Bench
from bench.peers import parse_shots
from bench.table import Column, Table


def read_labels(video: Path) -> list[tuple[int, int]]:
    with video.with_suffix(".csv").open(newline="") as file:
        return [(int(row["first_frame"]), int(row["last_frame"])) for row in csv.DictReader(file)]


def score(bench: Bench, kind: str, videos: list[Path]) -> Table:
    counts = [Column("Found", "{}", sum), Column("Matched", "{}", sum)]
    table = Table(
        f"Shots: F1 on {kind} clips",
        f"A boundary matches when it lies within {measures.BOUNDARY_TOLERANCE} frames of a "
        "labelled range; each boundary and each range matches once. The last row has sums, and "
        "means of F1.",
        [
            Column("Transitions", "{}", sum),
            *(Column("keyreel F1", "{:.3f}", fmean), *counts),
            *(Column("PySceneDetect F1", "{:.3f}", fmean), *counts),
        ],
    )
    for video in videos:
        if not re.search(bench.only, video.name):
            continue
        labels = read_labels(video)
        our_shots = json.loads(bench.keyreel("shots", video).output)["shots"]
        their_shots = parse_shots(bench.peers.scenedetect_shots(video, repeat=1))
        row: list[float] = [len(labels)]
        for boundaries in (
            [shot["start_frame"] for shot in our_shots[1:]],
            [shot.start_frame for shot in their_shots[1:]],
        ):
            matched = measures.matched_boundaries(boundaries, labels)
            row += [measures.f1(matched, len(boundaries), len(labels)), len(boundaries), matched]
        table.rows[video.name] = row
    return table


def tables(bench: Bench) -> Iterator[Table]:
    yield score(bench, "labelled", sorted(bench.corpus.glob("shots/*.mp4")))
    yield score(bench, "synthetic", synthetic_shots.make(bench.corpus, bench.cache / "synthetic"))
