"""Speed of `events` beside DVR-Scan, and F1 on synthetic scenes."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from bench import inputs, measures, synthetic_events
from bench.context import Bench
from bench.process import Run
from bench.synthetic_events import Span
from bench.table import PEAK_MB, SPEED_UP, Column, Table

BUSY = ("motorway.mp4", "fixed_cars.mp4", "fixed_people.mp4")
IDLE_HOURS = {"idle_hour.mp4": 3, "idle_hour_noisy.mp4": 6}  # With the strength of their noise.
PEER_SECONDS = 120
SEEDS = range(100, 110)  # The detector was tuned on those under 100.


def spans_of(run: Run) -> list[Span]:
    return [(event["start"], event["end"]) for event in json.loads(run.output)["events"]]


def matched(found: Sequence[Span], known: Sequence[Span]) -> int:
    """Pairs that share over half of their joint time. No span can be in two."""
    return sum(
        min(a[1], b[1]) - max(a[0], b[0]) > (max(a[1], b[1]) - min(a[0], b[0])) / 2
        for a in found
        for b in known
    )


def speed(bench: Bench) -> Table:
    whole = "KEYREEL_BENCH_WHOLE" in os.environ
    table = Table(
        "Events: speed",
        "`keyreel events`, which also writes the stills, and `dvr-scan --scan-only`. The hours are "
        "720p25 with a small figure every five minutes; the noisy one's sizes tell nothing."
        + (
            ""
            if whole
            else f" On those DVR-Scan's time is scaled up from the first {PEER_SECONDS} s, less "
            "its start-up; set KEYREEL_BENCH_WHOLE to run it on all."
        ),
        [
            *(Column("keyreel s"), Column("CPU s"), PEAK_MB),
            *(Column("Decoded", "{:.0%}"), Column("Events", "{}"), Column("DVR-Scan s"), SPEED_UP),
        ],
    )

    def peer_seconds(video: Path) -> float:
        if whole or video.name not in IDLE_HOURS:
            return bench.peers.dvr_scan(video, bench.repeat).seconds
        one, some = (bench.peers.dvr_scan(video, 1, end).seconds for end in (1, PEER_SECONDS))
        return one + (some - one) * (inputs.duration(video) - 1) / (PEER_SECONDS - 1)

    for name in (*BUSY, *IDLE_HOURS):
        if not re.search(bench.only, name):
            continue
        video = (bench.corpus / "videos" if name in BUSY else bench.cache / "events") / name
        known = None
        if name in IDLE_HOURS:
            known = synthetic_events.make_idle_hour(bench.corpus, video, IDLE_HOURS[name])
        ours = bench.keyreel("events", video, repeat=bench.repeat)
        found = spans_of(ours)
        if known and not matched(found, known) == len(found) == len(known):
            raise SystemExit(f"bench: the events of {name} are {known}, not {found}")
        summary, theirs = json.loads(ours.output), peer_seconds(video)
        table.rows[name] = [
            *(ours.seconds, ours.cpu_seconds, ours.peak_mb),
            *(summary["decoded_frames"] / summary["source"]["frames"], len(found)),
            *(theirs, theirs / ours.seconds),
        ]
    return table


def accuracy(bench: Bench) -> Table:
    table = Table(
        "Events: F1 on synthetic scenes",
        "Objects of 0.3% to 8% of the picture, some of which pause, in noise and changing light, "
        "at five codings. With no leads, an event matches when it shares over half of the joint "
        "time. The last row has sums, and the mean of F1.",
        [
            *(Column(heading, "{}", sum) for heading in ("Events", "Found", "Matched")),
            Column("F1", "{:.3f}", fmean),
        ],
    )
    for seed in SEEDS:
        if not re.search(bench.only, f"scene{seed}.mkv"):
            continue
        video, known = synthetic_events.make_scene(bench.corpus, bench.cache / "events", seed)
        found = spans_of(bench.keyreel("events", video, "--lead-in", "0", "--lead-out", "0"))
        pairs = matched(found, known)
        f1 = measures.f1(pairs, len(found), len(known))
        table.rows[video.name] = [len(known), len(found), pairs, f1]
    return table


def tables(bench: Bench) -> Iterator[Table]:
    yield speed(bench)
    yield accuracy(bench)
