"""`keyreel shots` on edits made by ffmpeg, and on real videos."""

import csv
from itertools import pairwise

import pytest
from support import ffmpeg, make_clip


def starts(summary):
    return [shot["start_frame"] for shot in summary["shots"][1:]]


def render(path, graph):
    ffmpeg("-filter_complex", graph, "-pix_fmt", "yuv420p", "-preset", "veryfast", path)
    return path


def source(name, seconds):
    return f"{name}=size=320x180:rate=25,trim=duration={seconds},format=yuv420p,fps=25"


def test_cuts_are_exact_and_shots_tile_the_video(keyreel, clip):
    shots = keyreel.summary("shots", clip)["shots"]
    assert [(s["start_frame"], s["end_frame"]) for s in shots] == list(pairwise(range(0, 101, 25)))
    assert [(s["start"], s["end"]) for s in shots] == list(pairwise(range(5)))
    assert {s["transition"] for s in shots} == {"cut"}


@pytest.mark.parametrize("rate", [3, 120])
def test_cuts_at_any_frame_rate(keyreel, tmp_path, rate):
    video = make_clip(tmp_path / "rate.mp4", rate=rate, size="160x90")
    assert starts(keyreel.summary("shots", video)) == [rate, 2 * rate, 3 * rate]


def test_shots_of_two_frames(keyreel, tmp_path):
    video = make_clip(tmp_path / "quick.mp4", seconds=0.08)
    assert starts(keyreel.summary("shots", video)) == [2, 4, 6]


@pytest.mark.parametrize(
    ("effect", "transition"),
    [("fade", "dissolve"), ("dissolve", "dissolve"), ("fadeblack", "fade"), ("fadewhite", "fade")],
)
def test_a_gradual_transition_is_one_boundary_at_its_middle(keyreel, tmp_path, effect, transition):
    graph = f"{source('testsrc2', 2)}[a];{source('mandelbrot', 2)}[b];"
    video = render(tmp_path / "mix.mp4", f"{graph}[a][b]xfade={effect}:duration=0.8:offset=1")
    _, second = keyreel.summary("shots", video)["shots"]
    assert second["transition"] == transition
    assert second["start_frame"] == pytest.approx(35, abs=2)


@pytest.mark.parametrize(
    "effect",
    [
        "drawbox=c=white@0.9:t=fill:enable='between(n,20,22)+eq(n,27)'",
        "fade=in:duration=0.6,fade=out:start_time=1.4:duration=0.6",
        "scroll=horizontal=0.1",
        "fps=12,fps=60",
        "scroll=horizontal=0.04,fps=12,fps=60",
    ],
    ids=["flashes", "opening and closing fades", "fast pan", "repeated frames", "jerky pan"],
)
def test_one_shot(keyreel, tmp_path, effect):
    video = render(tmp_path / "take.mp4", f"{source('testsrc2', 2)},{effect}")
    assert starts(keyreel.summary("shots", video)) == []


@pytest.mark.parametrize(("name", "least"), [("news", 1.0), ("ngc", 0.8)])
def test_f1_on_labelled_clips(keyreel, corpus, name, least):
    with (corpus / f"shots/{name}.csv").open(newline="") as file:
        labels = [(int(row["first_frame"]), int(row["last_frame"])) for row in csv.DictReader(file)]
    found = starts(keyreel.summary("shots", corpus / f"shots/{name}.mp4"))
    missed = list(labels)
    for frame in found:
        if near := [(first, last) for first, last in missed if first - 2 <= frame <= last + 2]:
            missed.remove(near[0])
    assert 2 * (len(labels) - len(missed)) / (len(found) + len(labels)) >= least


@pytest.mark.parametrize(
    "name", ["gopro_drone.mp4", "hikers.mp4", "fixed_cars.mp4", "screencast.webm"]
)
def test_a_real_take_is_one_shot(keyreel, corpus, name):
    assert starts(keyreel.summary("shots", corpus / "videos" / name)) == []
