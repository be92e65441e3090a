"""keyreel events, and the skims that keep exactly the events or exactly what is chosen."""

import csv
import json

import numpy as np
import pytest
from footage import H264, encode, frame_times, reference_still, scenery, with_noise
from jsonschema import validate
from support import ROOT, ffmpeg, files_in, mean_difference, read_image, read_summary

RATE = 10
BARE = ("--lead-in", 0, "--lead-out", 0)
# A van in the lower half; and a speck of 0.25% in the upper, which no key frame shows.
VAN, SPECK = (3.0, 5.0), (14.7, 15.3)


def gate_frames():
    frames = [scenery(4).copy()] * (24 * RATE)
    for (start, end), top, side, speed in ((VAN, 110, 50, 12), (SPECK, 40, 12, 5)):
        for step, number in enumerate(range(round(start * RATE), round(end * RATE))):
            frames[number] = frames[number].copy()
            left = 10 + step * speed
            frames[number][top : top + side, left : left + side] = (250, 250, 235)
    return frames


@pytest.fixture(scope="module")
def gate(tmp_path_factory):
    path = tmp_path_factory.mktemp("gate") / "gate.mp4"
    return encode(path, gate_frames(), *H264, "-g", 20, "-bf", 0, "-sc_threshold", 0, rate=RATE)


def spans(ranges):
    return [(each["start"], each["end"]) for each in ranges]


def assert_events(summary, *expected):
    assert spans(summary["events"]) == [pytest.approx(span, abs=0.31) for span in expected]


def assert_valid(folder):
    validate(read_summary(folder), json.loads((ROOT / "docs/summary.schema.json").read_text()))


def test_events_come_with_stills_at_any_thread_count(keyreel, gate):
    summary = keyreel.summary("events", gate, "--threads", 3)
    folder = summary["directory"]
    assert_events(summary, (2, 6), (13.7, 16.3))
    assert_valid(folder)
    assert summary["event_storyboard"] == ["events.jpg"]
    for event, (start, end) in zip(summary["events"], (VAN, SPECK), strict=True):
        assert (event["start_frame"], event["end_frame"]) == pytest.approx(
            (event["start"] * RATE, event["end"] * RATE)
        )
        keyframe = event["keyframe"]
        assert start <= keyframe["time"] < end
        still = read_image(folder / keyframe["image"])
        assert mean_difference(still, reference_still(gate, keyframe["frame"], still.shape)) < 4
    assert summary["events"][0]["keyframe"]["score"] == pytest.approx(2500 / 57600, rel=0.2)

    table = keyreel("events", gate, "--threads", 1, "-o", "alone").stdout.splitlines()
    assert read_summary(keyreel.folder / "alone/gate") == read_summary(folder)
    assert table[0].endswith("2 events -> alone/gate/events.jpg")
    assert [line.split()[-1] for line in table[2:]] == ["events/0001.jpg", "events/0002.jpg"]


def test_idle_video_is_skipped(keyreel, gate, tmp_path):
    longer = tmp_path / "longer.mp4"
    ffmpeg("-i", gate, "-vf", "tpad=stop=960:stop_mode=clone", *H264, "-g", 20, "-bf", 0, longer)
    summary = keyreel.summary("events", longer, *BARE)
    assert_events(summary, VAN, SPECK)
    assert summary["decoded_frames"] < summary["source"]["frames"] / 3
    whole = keyreel.summary("events", longer, *BARE, "--exhaustive")
    assert_events(whole, VAN, SPECK)
    assert whole["decoded_frames"] >= whole["source"]["frames"]


@pytest.mark.parametrize(
    "coding",
    [
        "-c:v mjpeg -strict -1",
        "-c:v libx264 -preset ultrafast -b:v 200k -maxrate 200k -bufsize 100k -nal-hrd cbr -g 20",
    ],
)
def test_a_short_event_is_found_where_sizes_tell_nothing(keyreel, tmp_path, coding):
    frames = with_noise(gate_frames()[100:200], 5)
    video = encode(tmp_path / "noisy.mkv", frames, *coding.split(), rate=RATE)
    assert_events(keyreel.summary("events", video, *BARE), (4.7, 5.3))


def test_frames_that_are_held_while_nothing_happens_stay_outside(keyreel, gate, tmp_path):
    held = tmp_path / "held.mp4"
    moving = "select='between(t,3,5)+between(t,14.7,15.3)+eq(t,0)+eq(t,23)'"
    ffmpeg("-i", gate, "-vf", moving, "-fps_mode", "vfr", *H264, "-bf", 0, held)
    assert_events(keyreel.summary("events", held), VAN, SPECK)


def test_regions_size_and_range_choose_among_the_events(keyreel, gate, tmp_path):
    def found(video, *options):
        return keyreel.summary("events", video, *BARE, *options)

    assert_events(found(gate, "--least-size", "1%"), VAN)
    assert_events(found(gate, "--from", 4, "--to", 12), (4, 5))
    assert_events(found(gate, "--region", "0,0,100,90", "--region", "300,0,99,999"), SPECK)
    # Turned to the left, the lower half is on the right.
    turned = tmp_path / "turned.mp4"
    ffmpeg("-display_rotation", 90, "-i", gate, "-c", "copy", turned)
    assert_events(found(turned, "--region", "90,0,90,320"), VAN)
    assert_events(found(turned, "--region", "0,200,90,120"), SPECK)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("events --region 1,2,3", "X,Y,WIDTH,HEIGHT"),
        ("events --region 320,0,9,9", "gate.mp4: the region 320,0,9,9 lies outside the picture"),
        ("events --least-size 5", "such as 0.5%"),
        ("skim --events --length 10%", "excludes"),
        ("skim --lead-in 2", "requires --events"),
    ],
)
def test_wrong_options_are_refused(keyreel, gate, arguments, message):
    assert message in keyreel(*arguments.split(), gate, status=2).stderr


def test_a_rerun_replaces_only_the_events(keyreel, gate):
    whole = keyreel.summary(gate, "--events", "-n", 2, "--width", 64)
    folder = whole["directory"]
    assert spans(whole["skim"]["clips"]) == spans(whole["events"])
    assert read_image(folder / "keyframes/0002.jpg").shape[1] == 64
    assert read_image(folder / "events/0002.jpg").shape[1] == 320
    assert_valid(folder)
    before = files_in(folder)
    assert "skipped" in keyreel("events", gate, "--skip-existing").stdout

    fewer = keyreel.summary("events", gate, "--skip-existing", "--least-size", "1%")
    after = files_in(folder)
    assert len(fewer["events"]) == 1
    assert set(before) - set(after) == {"events/0002.jpg"}
    for name in ("skim.mp4", "storyboard.jpg", "keyframes/0001.jpg"):
        assert after[name] == before[name]
    (folder / "events/0001.jpg").unlink()
    assert "1 event" in keyreel("events", gate, "--skip-existing", "--least-size", "1%").stdout


def test_edited_events_are_rendered_and_exported(keyreel, gate):
    folder = keyreel.summary("events", gate)["directory"]
    edited = read_summary(folder)
    van = edited["events"][0]
    edited["events"] = [{"start": "0:20", "end": 22}, van, {"start": 5, "end": 7}]
    (folder / "summary.json").write_text(json.dumps(edited))
    assert "events[2] overlaps events[1]" in keyreel("render", folder, status=1).stderr
    del edited["events"][2]
    (folder / "summary.json").write_text(json.dumps(edited))

    typed = {"start": 20, "end": 22, "start_frame": 200, "end_frame": 220}
    typed["keyframe"] = {"time": 21, "frame": 210, "image": "events/0002.jpg"}
    assert keyreel.summary("render", folder)["events"] == [van, typed]
    assert mean_difference(read_image(folder / "events/0002.jpg"), scenery(4)) < 6
    assert_valid(folder)
    assert "edits" in keyreel("events", gate, status=1).stderr

    for form in ("csv", "chapters", "edl"):
        keyreel("export", folder, "-f", form)
    rows = list(csv.DictReader((folder / "summary.csv").read_text().splitlines()))
    assert [(row["kind"], row["image"]) for row in rows] == [
        ("event", "events/0001.jpg"),
        ("event", "events/0002.jpg"),
    ]
    assert (folder / "chapters.txt").read_text().splitlines()[-1].startswith("0:20 ")
    assert "00:00:20:00 00:00:22:00" in (folder / "timeline.edl").read_text()


def test_a_skim_keeps_exactly_the_events_or_says_that_there_are_none(keyreel, gate):
    summary = keyreel.summary("skim", gate, "--events", *BARE)
    folder = summary["directory"]
    assert_events(summary, VAN, SPECK)
    frames = sum(event["end_frame"] - event["start_frame"] for event in summary["events"])
    assert len(frame_times(folder / "skim.mp4")) == frames

    copied = keyreel.summary("skim", gate, "--events", "--copy", *BARE)
    assert spans(copied["skim"]["clips"]) == [(2, 6), (14, 16)]

    nothing = ("skim", gate, "--events", "--least-size", "50%")
    assert "there are no events" in keyreel(*nothing).stderr
    assert sorted(path.name for path in folder.iterdir()) == [".keyreel", "summary.json"]
    assert_valid(folder)
    assert "skipped" in keyreel(*nothing, "--skip-existing").stdout
    assert keyreel.summary("render", folder)["skim"]["clips"] == []


def test_an_automatic_length_keeps_exactly_the_best_seconds(keyreel, gate):
    summary = keyreel.summary("skim", gate, "--length", "auto")
    scores = np.array(summary["importance"]["scores"])
    kept = np.zeros(len(scores), bool)
    for start, end in spans(summary["skim"]["clips"]):
        assert (start, end) == (int(start), int(end))
        kept[int(start) : int(end)] = True
    assert kept.sum() == pytest.approx(0.15 * len(scores), abs=0.99)
    assert scores[kept].min() >= scores[~kept].max()
    assert summary["runs"]["skim"]["options"] == {"method": "auto", "keep": "chosen", "copy": False}


# Model-labelled on contact sheets of one or two pictures a second: each subject's first and last.
PASSERS = {
    "fixed_cars": [(4.7, 8.7), (14.7, 19.2), (25.7, 27.7)],
    "fixed_people": [
        *((6.4, 19.4), (23.4, 44.4), (50.4, 69.4)),
        *((75.4, 86.4), (92.4, 119.4), (124.4, 135.4)),
    ],
}


@pytest.mark.parametrize("name", PASSERS)
def test_real_passers_make_one_event_each(keyreel, corpus, name):
    summary = keyreel.summary("events", corpus / f"videos/{name}.mp4", *BARE)
    for (start, end), (first, last) in zip(spans(summary["events"]), PASSERS[name], strict=True):
        assert first - 1.3 < start <= first
        assert last <= end < last + 1.3
