"""keyreel export, read back by OpenTimelineIO, FFmpeg, Pillow and Python's own parsers."""

import csv
import json
import math
import os
import random
import re
import subprocess
from fractions import Fraction
from itertools import pairwise
from urllib.parse import unquote_to_bytes

import numpy as np
import opentimelineio as otio
import pytest
from footage import H264, encode, frame_times, scenery
from PIL import Image, ImageSequence
from support import decode_frames, ffmpeg, mean_difference, read_image

TIMELINES = ("otio", "fcpxml", "edl")
pytestmark = pytest.mark.filterwarnings("ignore:Testing an element:DeprecationWarning")
FILM, NTSC = Fraction(24000, 1001), Fraction(30000, 1001)


def make_video(path, frames, rate, *options):
    """Tiny and blank: timelines need only its times."""
    source = f"color=gray:size=32x18:rate={rate},trim=end_frame={frames}"
    ffmpeg("-f", "lavfi", "-i", source, *options, "-preset", "ultrafast", f"file:{path}")
    return path


def numbered_frames(count):
    """Each frame spells its number in twelve black or white bars."""
    bits = (np.arange(count)[:, None] >> np.arange(12)) & 1
    rows = (bits * 255).astype(np.uint8).repeat(16, axis=1)
    return list(np.broadcast_to(rows[:, None, :, None], (count, 32, 192, 3)))


def number_on(picture):
    height, width, _ = picture.shape
    bars = picture[height // 2, ((np.arange(12) + 0.5) * width / 12).astype(int), 1] > 127
    return int(bars @ (1 << np.arange(12)))


def typed(seconds):
    """Down to a millisecond, so that it is not after its frame's timestamp in any container."""
    return math.floor(seconds * 1000) / 1000


def summarize(keyreel, *arguments, clips=None, **sections):
    """The summary.json of a command, with `clips` (seconds) as its skim and `sections` put in."""
    file = keyreel.summary(*arguments)["directory"] / "summary.json"
    if clips:
        ranges = [{"start": typed(a), "end": typed(b)} for a, b in clips]
        duration = float(sum(b - a for a, b in clips))
        sections["skim"] = {"duration": duration, "clips": ranges}
    file.write_text(json.dumps(json.loads(file.read_text()) | sections))
    return file


def with_clips(keyreel, video, clips, rate, marked=()):
    """A summary whose skim is `clips`, in frames, and whose key frames are `marked`."""
    seconds = [(Fraction(a) / rate, Fraction(b) / rate) for a, b in clips]
    keyframes = [{"time": typed(Fraction(n) / rate), "frame": n} for n in marked]
    return summarize(keyreel, "keyframes", video, "--to", 1, clips=seconds, keyframes=keyframes)


def export(keyreel, summary, form):
    keyreel("export", summary, "--format", form)
    return summary.parent


@pytest.fixture
def exact_fcpxml(monkeypatch):
    """Gives the FCPXML reader exact arithmetic. Its own truncates: 29.97 frames a second to 29,
    and frame 29 of 25 a second to 28."""
    reader = otio.adapters.from_name("fcpx_xml").module()

    def frames(time, rate):
        count = Fraction((time or "0s").removesuffix("s")) * rate
        assert count.denominator == 1, f"{time} lies between two frames"
        return int(count)

    def rate_of(self, format_id):
        return 1 / Fraction("/".join(self._format_frame_duration(format_id)))

    monkeypatch.setattr(reader.FcpxXml, "_format_frame_rate", rate_of)
    monkeypatch.setattr(
        reader.FcpxXml, "_number_of_frames", lambda self, t, id_: frames(t, rate_of(self, id_))
    )
    monkeypatch.setattr(
        reader,
        "to_rational_time",
        lambda time, rate: otio.opentime.RationalTime(frames(time, rate), float(rate)),
    )


def read_timeline(keyreel, summary, form, rate):
    """`rate` is only for an EDL, which cannot state it."""
    file = export(keyreel, summary, form) / f"timeline.{form}"
    options = {"rate": float(rate)} if form == "edl" else {}
    read = otio.adapters.read_from_file(str(file), **options)
    return read[0] if form == "fcpxml" else read


def clips_of(track, rate):
    """Source frames at `rate`, once it is sure that the track holds no gap."""
    assert all(isinstance(item, otio.schema.Clip) for item in track)
    ranges = [clip.source_range for clip in track]
    assert [r.start_time.rate for r in ranges] == pytest.approx([float(rate)] * len(ranges))
    return [(r.start_time.value, r.end_time_exclusive().value) for r in ranges]


def path_of(clip):
    url = clip.media_reference.target_url
    assert re.fullmatch(r"file:///[\w%/.~-]+", url, re.ASCII)
    return unquote_to_bytes(url.removeprefix("file://"))


def random_clips(frames, count):
    edges = [0, *sorted(random.Random(count).sample(range(1, frames), 2 * count - 2)), frames]
    return list(zip(edges[::2], edges[1::2], strict=True))


def test_the_readers_as_they_are_give_every_clip_its_frames_sound_and_markers(keyreel, tmp_path):
    sound = ("-f", "lavfi", "-i", "sine=duration=10", "-timecode", "01:00:00:00")
    video = make_video(tmp_path / "a take.mov", 240, 24, *sound)
    clips, hour = [(0, 1), (1, 30), (77, 131), (200, 240)], 3600 * 24
    summary = with_clips(keyreel, video, clips, 24, marked=(5, 50, 130))
    for form in TIMELINES:
        timeline = read_timeline(keyreel, summary, form, 24)
        assert len(timeline.audio_tracks()) == {"otio": 1, "fcpxml": 0, "edl": 2}[form]
        for track in timeline.tracks:
            assert clips_of(track, 24) == [(hour + a, hour + b) for a, b in clips]
        (track,) = timeline.video_tracks()
        assert {path_of(clip) for clip in track} == {bytes(video)}
        markers = {m.name: m.marked_range.start_time.value for c in track for m in c.markers}
        first, last = (5, 83) if form == "edl" else (hour + 5, hour + 130)
        assert markers == {"Key frame 1": first, "Key frame 3": last}
    assert 'hasAudio="1"' in (summary.parent / "timeline.fcpxml").read_text()


@pytest.mark.usefixtures("exact_fcpxml")
@pytest.mark.parametrize(
    ("name", "rate", "timecode"),
    [
        ("pal.mp4", 25, "10:00:00:24"),
        ("film.mkv", FILM, "00:59:58:00"),
        ("drop.mov", NTSC, "00:08:55;10"),
        ("non-drop.mov", NTSC, "00:08:55:10"),
        ("drop.mov", 2 * NTSC, "13:09:58;45"),
    ],
)
def test_source_timecode(keyreel, tmp_path, name, rate, timecode):
    video = make_video(tmp_path / name, 2400, rate, "-timecode", timecode)
    start = otio.opentime.from_timecode(timecode, float(rate)).value
    clips = random_clips(2400, 20)
    summary = with_clips(keyreel, video, clips, rate)
    for form in TIMELINES:
        (track,) = read_timeline(keyreel, summary, form, rate).tracks
        assert clips_of(track, rate) == [(start + a, start + b) for a, b in clips]
    drops = ";" in timecode
    assert ("FCM: DROP FRAME" in (summary.parent / "timeline.edl").read_text()) == drops
    assert ('tcFormat="DF"' in (summary.parent / "timeline.fcpxml").read_text()) == drops


@pytest.mark.usefixtures("exact_fcpxml")
def test_over_999_clips_from_90_minutes_of_film_do_not_drift(keyreel, tmp_path):
    minute, video = make_video(tmp_path / "minute.mp4", 1440, FILM), tmp_path / "film.mp4"
    ffmpeg("-stream_loop", 89, "-i", minute, "-c", "copy", video)
    clips = random_clips(90 * 1440, 1005)
    summary = with_clips(keyreel, video, clips, FILM)
    for form in TIMELINES:
        (track,) = read_timeline(keyreel, summary, form, FILM).tracks
        assert clips_of(track, FILM) == clips


@pytest.mark.usefixtures("exact_fcpxml")
def test_timelines_hold_the_very_frames_of_the_rendered_skim(keyreel, tmp_path):
    video = encode(tmp_path / "a.mkv", numbered_frames(720), rate=FILM)
    summary = summarize(keyreel, "skim", video, "--length", "30%")
    rendered = [number_on(frame) for frame in decode_frames(summary.parent / "skim.mp4", 192, 32)]
    for form in TIMELINES:
        (track,) = read_timeline(keyreel, summary, form, FILM).tracks
        assert [n for a, b in clips_of(track, FILM) for n in range(int(a), int(b))] == rendered


@pytest.mark.usefixtures("exact_fcpxml")
def test_without_a_skim_timelines_hold_the_shots(keyreel, clip):
    summary = summarize(keyreel, "shots", clip)
    for form in TIMELINES:
        (track,) = read_timeline(keyreel, summary, form, 25).tracks
        assert clips_of(track, 25) == list(pairwise(range(0, 101, 25)))


@pytest.mark.parametrize(
    ("command", "form", "advice"),
    [("keyframes", "edl", "keyreel skim"), ("shots", "gif", "keyreel keyframes")],
)
def test_a_missing_section_names_the_command_that_adds_it(keyreel, clip, command, form, advice):
    summary = summarize(keyreel, command, clip)
    assert advice in keyreel("export", summary, "--format", form, status=1).stderr


@pytest.mark.usefixtures("exact_fcpxml")
@pytest.mark.parametrize(("rate", "edl_rate"), [(120, 60), (100, 50), (15, 30)])
def test_rates_that_have_no_timecode(keyreel, tmp_path, rate, edl_rate):
    clips = [(2, 40), (100, 240)]
    summary = with_clips(keyreel, make_video(tmp_path / "a.mp4", 240, rate), clips, rate)
    for form, counted in (("otio", rate), ("fcpxml", rate), ("edl", edl_rate)):
        (track,) = read_timeline(keyreel, summary, form, counted).tracks
        assert clips_of(track, counted) == [
            (a * counted / rate, b * counted / rate) for a, b in clips
        ]
    assert f"* FRAME RATE: {edl_rate}\n" in (summary.parent / "timeline.edl").read_text()


@pytest.mark.usefixtures("exact_fcpxml")
def test_a_variable_rate_goes_by_the_clock(keyreel, tmp_path):
    gap = ("-vf", "select='not(between(n,30,89))'", "-fps_mode", "passthrough")
    video = make_video(tmp_path / "a.mkv", 180, 30, *gap)
    summary = summarize(keyreel, "shots", video, clips=[(0.5, 2), (4, 5)])
    for form in TIMELINES:
        (track,) = read_timeline(keyreel, summary, form, 30).tracks
        assert clips_of(track, 30) == [(15, 90), (120, 150)]  # Frame 29 stays until 3 s.


def test_an_edl_cuts_an_event_at_midnight(keyreel, tmp_path):
    video = make_video(tmp_path / "night.mov", 96, 24, "-timecode", "23:59:58:00")
    summary, day = with_clips(keyreel, video, [(24, 60), (72, 96)], 24), 24 * 3600 * 24
    (track,) = read_timeline(keyreel, summary, "edl", 24).tracks
    assert clips_of(track, 24) == [(day - 24, day), (0, 12), (24, 48)]
    (track,) = read_timeline(keyreel, summary, "otio", 24).tracks
    assert clips_of(track, 24) == [(day - 24, day + 12), (day + 24, day + 48)]


def test_a_clip_across_two_files_of_a_recording_is_split(keyreel, tmp_path):
    parts = [
        make_video(tmp_path / f"holiday part {n}.mov", 48, 24, "-timecode", f"00:00:{n}0:00")
        for n in (1, 2)
    ]
    summary = summarize(keyreel, "shots", "--join", *parts, clips=[(1, 2.5), (3, 4)])
    for form in TIMELINES:
        (track,) = read_timeline(keyreel, summary, form, 24).tracks
        assert clips_of(track, 24) == [(264, 288), (480, 492), (504, 528)]
        assert [path_of(clip) for clip in track] == [bytes(parts[n]) for n in (0, 1, 1)]
    assert [clip.metadata["cmx_3600"]["reel"] for clip in track] == ["REEL001", *["REEL002"] * 2]


def read_table(folder):
    with (folder / "summary.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, strict=True))


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        (b'<img src=x onerror=alert(1)>&".mp4', '<img src=x onerror=alert(1)>&".mp4'),
        (b"=1+1,%41#?\n002  A\r\x01\xff\xef\xbf\xbf.mp4", "=1+1,%41#?�002  A����.mp4"),
        ("假期 é\u2028.mp4".encode(), "假期 é�.mp4"),
    ],
)
def test_names_stay_text(keyreel, tmp_path, name, shown):
    video = make_video(tmp_path / os.fsdecode(name), 48, 24)
    summary = with_clips(keyreel, video, [(3, 20)], 24)
    for form in TIMELINES:
        timeline = read_timeline(keyreel, summary, form, 24)
        (clip,) = timeline.find_clips()
        assert (timeline.name + ".mp4", clip.name, path_of(clip)) == (shown, shown, bytes(video))
    (row,) = read_table(export(keyreel, summary, "csv"))
    assert row["video"] == ("'" + shown if shown.startswith("=") else shown)


def test_csv_has_key_frames_shots_and_clips(keyreel, clip):
    keyreel("keyframes", clip)
    summary = summarize(keyreel, "shots", clip, clips=[(0.5, 1.5)])
    keyframes = json.loads(summary.read_text())["keyframes"]
    rows = read_table(export(keyreel, summary, "csv"))
    assert [row["kind"] for row in rows] == ["keyframe"] * len(keyframes) + ["shot"] * 4 + ["clip"]
    for row, keyframe in zip(rows, keyframes, strict=False):
        cells = float(row["start"]), int(row["start_frame"]), float(row["score"]), row["image"]
        assert cells == tuple(keyframe[key] for key in ("time", "frame", "score", "image"))
    assert [",".join(row.values()) for row in rows[-2:]] == [
        "trip.mp4,shot,4,3.000000,4.000000,75,100,cut,,",
        "trip.mp4,clip,1,0.520000,1.520000,13,38,,,",
    ]


def read_cues(file):
    """(start, end, text) of each cue of a WebVTT file."""
    header, *blocks = file.read_text().split("\n\n")
    assert header == "WEBVTT"
    cues = []
    for block in blocks:
        stamp = r"(\d\d):([0-5]\d):([0-5]\d\.\d{3})"
        *fields, text = re.fullmatch(f"{stamp} --> {stamp}\n(.+)\n?", block).groups()
        start, end = np.array(fields, float).reshape(2, 3) @ (3600, 60, 1)
        cues.append((start, end, text))
    return cues


def test_chapters_start_at_zero_and_at_shots_and_keep_their_distance(keyreel, tmp_path):
    video = make_video(tmp_path / "talk.mp4", 375, 5)
    edges = [0, 10, 20, 102, 115, 130, 250, 360, 375]
    shots = [
        {"start": a / 5, "end": b / 5, "start_frame": a, "end_frame": b, "transition": "cut"}
        for a, b in pairwise(edges)
    ]
    shots[3]["transition"] = "fade"
    folder = export(keyreel, summarize(keyreel, "shots", video, shots=shots), "chapters")
    expected = [(0, 20.4, "Chapter 1"), (20.4, 50, "Chapter 2"), (50, 75, "Chapter 3")]

    assert read_cues(folder / "chapters/chapters.vtt") == expected
    listed = (folder / "chapters.txt").read_text()
    assert listed == "0:00 Chapter 1\n0:20 Chapter 2\n0:50 Chapter 3\n"
    command = ["ffprobe", "-v", "error", "-show_chapters", "-of", "json"]
    metadata = folder / "chapters/chapters.ffmetadata"
    chapters = json.loads(subprocess.check_output([*command, metadata]))
    assert expected == [
        (float(c["start_time"]), float(c["end_time"]), c["tags"]["title"])
        for c in chapters["chapters"]
    ]


def read_sprites(keyreel, video):
    """(start, end, picture) of each cue."""
    folder = export(keyreel, summarize(keyreel, "keyframes", video, "--to", 1), "vtt")
    sheets = {f"sprites/{file.name}": read_image(file) for file in folder.glob("sprites/*")}
    sprites = []
    for start, end, address in read_cues(folder / "sprites.vtt"):
        name, box = address.split("#xywh=")
        x, y, width, height = map(int, box.split(","))
        picture = sheets[name][y : y + height, x : x + width]
        assert picture.shape == (height, width, 3)
        sprites.append((start, end, picture))
    return sprites


@pytest.mark.parametrize(
    ("rate", "options", "cues"),
    [
        (1, ("-g", 7), 105),
        (NTSC, ("-g", 90, "-x264-params", "open-gop=1"), 35),
        (25, ("-vf", "select='not(between(n,110,599))'", "-fps_mode", "passthrough"), 24),
    ],
    ids=["two sheets", "cues without an I frame", "a held picture"],
)
def test_each_sprite_is_on_screen_during_its_cue(keyreel, tmp_path, rate, options, cues):
    frames = numbered_frames(1050)
    video = encode(tmp_path / "a.mp4", frames, *H264, *map(str, options), rate=rate)
    decoded = [number_on(frame) for frame in decode_frames(video, 192, 32)]
    times = [*frame_times(video), float(1050 / rate)]
    sprites = read_sprites(keyreel, video)

    assert len(sprites) == cues
    assert [start for start, _, _ in sprites] == [0, *(end for _, end, _ in sprites[:-1])]
    assert sprites[-1][1] == pytest.approx(times[-1], abs=0.001)
    for start, end, picture in sprites:
        frame = decoded.index(number_on(picture))
        assert times[frame] < end
        assert times[frame + 1] > start


def test_sprites_of_a_turned_video_are_upright(keyreel, tmp_path):
    flat, video = encode(tmp_path / "flat.mp4", [scenery(1)] * 5), tmp_path / "phone.mp4"
    ffmpeg("-display_rotation", 90, "-i", flat, "-c", "copy", video)
    ((_, _, picture),) = read_sprites(keyreel, video)
    assert mean_difference(picture, decode_frames(video, 90, 160)[0]) < 4


def read_gif(folder):
    """The number on each picture, and its seconds."""
    with Image.open(folder / "preview.gif") as gif:
        assert gif.info["loop"] == 0
        pictures = [
            (number_on(np.asarray(picture.convert("RGB"))), picture.info["duration"] / 1000)
            for picture in ImageSequence.Iterator(gif)
        ]
    return tuple(zip(*pictures, strict=True))


@pytest.fixture(scope="module")
def numbered(tmp_path_factory):
    """100 s at 20 frames a second."""
    return encode(tmp_path_factory.mktemp("numbered") / "a.mp4", numbered_frames(2000), rate=20)


@pytest.mark.parametrize(
    ("clips", "step", "seconds"),
    [([(10, 30), (101, 141)], 2, 3), ([(0, 900), (1100, 2000)], 3, 60)],
)
def test_a_gif_plays_the_skim_in_at_most_a_minute(keyreel, numbered, clips, step, seconds):
    numbers, lengths = read_gif(export(keyreel, with_clips(keyreel, numbered, clips, 20), "gif"))
    assert list(numbers) == [n for a, b in clips for n in range(a, b, step)]
    assert sum(lengths) == pytest.approx(seconds)


def test_without_a_skim_a_gif_shows_the_key_frames(keyreel, numbered):
    summary = with_clips(keyreel, numbered, [], 20, marked=(3, 777, 1999))
    assert read_gif(export(keyreel, summary, "gif")) == ((3, 777, 1999), (0.8, 0.8, 0.8))
