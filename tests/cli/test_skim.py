"""Which clips `keyreel skim` chooses."""

import numpy as np
import pytest
from footage import H264, encode, frame_times, pan, probe, scenery, small, with_noise, with_tone
from skims import clips_of, share_within
from support import decode_frames, ffmpeg

FILM_RATE = 24000 / 1001


def fixed_gop(frames):
    """Key frames then tell nothing of the cuts."""
    return (*H264, "-g", frames, "-sc_threshold", 0)


def skim_of(summary):
    return summary["directory"] / summary["skim"]["file"]


@pytest.fixture(scope="module")
def edit(tmp_path_factory):
    """About 50 s at 24000/1001, from rapid cuts to shots of 4 s, and each frame's shot."""
    lengths = np.random.default_rng(3).choice([7, 9, 14, 30, 45, 70, 95], 32)
    frames = [frame for shot, count in enumerate(lengths) for frame in small(pan(shot, count, 2))]
    path = tmp_path_factory.mktemp("edit") / "edit.mp4"
    encode(path, frames, *fixed_gop(48), rate="24000/1001")
    return path, np.repeat(np.arange(len(lengths)), lengths)


@pytest.fixture(scope="module")
def take(tmp_path_factory):
    """One steady pan of two minutes, at 10 frames a second."""
    path = tmp_path_factory.mktemp("take") / "take.mp4"
    view = scenery(1)
    frames = [np.roll(view, -2 * i, axis=1) for i in range(1200)]
    return encode(path, small(frames), *fixed_gop(10), rate=10)


@pytest.mark.parametrize(
    ("length", "seconds", "share"),
    [("0.5s", 0.5, 0), ("3", 3, 0), ("15%", 0, 0.15), ("0:20", 20, 0), ("97%", 0, 0.97)],
)
def test_length_is_met_and_no_clip_spills_across_a_cut(keyreel, edit, length, seconds, share):
    path, shot_of = edit
    wanted = seconds + share * len(shot_of) / FILM_RATE
    summary = keyreel.summary("skim", path, "--length", length)

    written = len(probe(skim_of(summary), "packet=pts")["packets"]) / FILM_RATE
    assert wanted - max(0.02 * wanted, 0.5) <= written <= wanted + 1 / FILM_RATE
    assert summary["skim"]["duration"] == pytest.approx(written, abs=1e-3)
    assert not summary["warnings"]
    edges = np.round(np.array(clips_of(summary)) * FILM_RATE).astype(int)
    assert (np.diff(edges.ravel()) > 0).all()
    for first, end in edges:
        assert (end - first) / FILM_RATE >= min(1.5, wanted / 2)
        shots, shown = np.unique(shot_of[first:end], return_counts=True)
        is_whole = shown == np.bincount(shot_of)[shots]
        assert len(shots) == 1 or (is_whole | (shown >= 12)).all(), (first, end)


def test_a_video_shorter_than_the_request_is_kept_whole(keyreel, clip):
    summary = keyreel.summary("skim", clip, "--length", "1:00")
    assert clips_of(summary) == [(0, 4)]
    assert not summary["warnings"]


def test_a_range_bounds_the_clips_the_share_and_the_scores(keyreel, take):
    summary = keyreel.summary("skim", take, "--from", 30.5, "--to", 70.5, "--length", "25%")
    assert share_within(summary, [(30.5, 70.5)]) == pytest.approx(1)
    assert 9.5 <= summary["skim"]["duration"] <= 10.1
    scores = np.array(summary["importance"]["scores"])
    assert len(scores) == 120
    assert np.flatnonzero(scores).tolist() == list(range(30, 71))


def test_clips_spread_over_a_long_take_of_which_little_is_decoded(keyreel, take):
    summary = keyreel.summary("skim", take)
    edges = [0, *np.ravel(clips_of(summary)), 120]
    assert np.diff(edges)[::2].max() < 40
    assert summary["decoded_frames"] < 0.6 * 1200


def test_clips_start_and_end_in_pauses(keyreel, take, tmp_path):
    pauses = np.cumsum(np.random.default_rng(0).uniform(1.2, 3, 100))

    def speaks(times):
        return np.abs(times - pauses[np.searchsorted(pauses, times - 0.2)]) > 0.2

    summary = keyreel.summary("skim", with_tone(take, tmp_path / "talk.mp4", speaks))
    assert 17.5 <= summary["skim"]["duration"] <= 18.1
    assert not speaks(np.ravel(clips_of(summary))).any()


def test_a_loud_moment_is_chosen(keyreel, take, tmp_path):
    source = with_tone(take, tmp_path / "goal.mp4", lambda t: np.where(abs(t - 82) < 2, 1, 0.03))
    assert share_within(keyreel.summary("skim", source, "--length", 4), [(79, 85)]) > 0.9


@pytest.mark.parametrize(
    "coding",
    [
        fixed_gop(100),
        (*fixed_gop(100), *("-b:v", "150k", "-maxrate", "150k", "-bufsize", "30k")),
        ("-c:v", "mjpeg", "-pix_fmt", "yuvj420p", "-q:v", 5),
    ],
    ids=["long GOP", "constant rate", "intra"],
)
def test_a_fixed_camera_gives_what_passes_between_its_key_frames(keyreel, tmp_path, coding):
    events = [(23, 27), (52, 56)]
    frames = [scenery(5)] * 700
    for start, _ in events:
        for step in range(40):
            frames[10 * start + step] = frame = frames[0].copy()
            frame[70:110, 7 * step :][:, :30] = scenery(6)[:40, :30] // 3
    source = encode(tmp_path / "gate.mkv", small(with_noise(frames, 2)), *coding, rate=10)
    summary = keyreel.summary("skim", source, "--length", 7)
    for start, end in events:
        assert share_within(summary, [(start, end)]) > 0.3


def test_blank_stretches_and_dissolves_are_left_out(keyreel, tmp_path):
    frames, spoilt = [], []
    for shot in range(8):
        pictures = np.array(small(pan(shot, 100, 1)))
        if shot % 2:
            mix = np.linspace(0, 1, 22)[1:-1, None, None, None]
            between = (frames[-1] * (1 - mix) + pictures[0] * mix).astype(np.uint8)
        else:
            between = np.zeros_like(pictures[:20])
        spoilt.append((len(frames) / 25, (len(frames) + len(between)) / 25))
        frames += [*between, *pictures]
    source = encode(tmp_path / "mixed.mp4", frames, *fixed_gop(50))
    assert share_within(keyreel.summary("skim", source, "--length", "40%"), spoilt) < 0.01


def test_frames_held_for_long_do_not_spoil_the_length(keyreel, take, tmp_path):
    source = tmp_path / "screen.mp4"
    ffmpeg("-i", take, "-vf", "select='lt(mod(t,9),1.5)'", "-fps_mode", "vfr", *H264, source)
    summary = keyreel.summary("skim", source, "--length", 12)
    assert 11.5 <= summary["skim"]["duration"] <= 12.1
    assert np.isin(np.round(clips_of(summary), 3), frame_times(source).round(3))[:, 0].all()


def test_a_copy_lies_on_key_frames_and_says_when_it_is_far_off(keyreel, edit):
    gop = 48 / FILM_RATE
    near = keyreel.summary("skim", edit[0], "--copy", "--length", 10.1)
    assert near["skim"]["duration"] == pytest.approx(5 * gop, abs=0.5)
    assert not near["warnings"]
    source = decode_frames(edit[0], 160, 90)
    edges = np.round(np.array(clips_of(near)) * FILM_RATE).astype(int)
    assert (edges[:, 0] % 48 == 0).all()
    kept = np.concatenate([source[first:end] for first, end in edges])
    assert np.array_equal(decode_frames(skim_of(near), 160, 90), kept)

    far = keyreel.summary("skim", edit[0], "--copy", "--length", 2.9, "--to", 40)
    assert far["skim"]["duration"] == pytest.approx(gop, abs=1e-3)
    assert "key frames" in far["warnings"][0]


def test_a_copy_from_inside_one_gop_is_refused(keyreel, edit):
    result = keyreel("skim", edit[0], "--copy", "--from", 2.5, "--to", 3.5, status=2)
    assert "between two key frames" in result.stderr


def test_the_thread_count_changes_nothing(keyreel, edit):
    one, five = (
        keyreel.summary("skim", edit[0], "--threads", count, "-o", count) for count in (1, 5)
    )
    assert (one["skim"], one["importance"]) == (five["skim"], five["importance"])


def test_one_analysis_gives_what_the_single_commands_give(keyreel, edit):
    path, shot_of = edit
    whole = keyreel.summary(path, "-o", "whole")
    assert whole["keyframes"] == keyreel.summary("keyframes", path)["keyframes"]
    cuts = np.flatnonzero(np.diff(shot_of)) + 1
    assert [shot["start_frame"] for shot in whole["shots"]] == [0, *cuts]
    assert whole["decoded_frames"] < 1.6 * len(shot_of)
