"""`features --set audio`, against the definitions and on signals with known answers."""

import json
import os
import re
import subprocess

import numpy as np
import pytest
from audio_reference import EPS, NAMES, RATE, mid_term
from support import ffmpeg

PCM = ("-c:a", "pcm_s16le")
AS_WAV = ("-ac", "1", "-ar", RATE, "-f", "s16le", "-")


def film(path, samples, seconds=None, coding=PCM, fps=10):
    """A tiny video with these samples as its sound, and as long as they are by default."""
    raw = path.with_suffix(".raw")
    samples.astype("<i2").tofile(raw)
    picture = f"color=size=32x32:rate={fps}:duration={seconds or len(samples) / RATE}"
    sound = ("-f", "s16le", "-ar", RATE, "-i", raw)
    ffmpeg("-f", "lavfi", "-i", picture, *sound, "-c:v", "mjpeg", *coding, path)
    return path


def music(seconds, seed=0):
    """Chords and noise that change every 70 ms, off centre."""
    random = np.random.default_rng(seed)
    time = np.arange(round(seconds * RATE)) / RATE
    note = (time / 0.07).astype(int)
    hertz = 10 ** random.uniform(1, 3.9, (3, note[-1] + 1))[:, note]
    level, hiss = 10 ** random.uniform(0, 3.5, (2, note[-1] + 1))[:, note]
    chords = level * np.sin(2 * np.pi * hertz * time).sum(0)
    return np.round(chords + hiss * random.normal(size=len(time)) + 3).astype(np.int16)


def measure(keyreel, *arguments, status=0, kind="audio"):
    """The times, the values and the warnings."""
    options = ("--set", kind, "--quiet", "--overwrite", "-o", "table.npy")
    warnings = keyreel("features", *arguments, *options, status=status).stderr
    table = np.load(keyreel.folder / "table.npy")
    assert np.isfinite(table).all()
    return table[:, 0], table[:, 1:], warnings


def assert_close(values, expected):
    np.testing.assert_allclose(values, expected, rtol=0, atol=2e-5)


def named(values):
    return dict(zip(NAMES, values.T, strict=True))


def test_values_and_names_follow_the_definitions(keyreel, tmp_path):
    samples = music(4.55)
    samples[RATE : RATE * 5 // 2] = 0
    video = film(tmp_path / "a.mov", samples, fps=20)
    keyreel("features", video, "--set", "audio", "-o", "a.csv")
    header, *rows = (tmp_path / "a.csv").read_text().splitlines()
    assert header.split(",") == ["time", *NAMES]
    assert_close(np.loadtxt(rows, delimiter=","), np.c_[range(5), mid_term(samples)])


def test_a_pure_tone_has_known_values(keyreel, tmp_path):
    tone = np.resize([9000, 9000, -9000, -9000], 2 * RATE)  # 4 kHz, which is bin 400.
    columns = named(measure(keyreel, film(tmp_path / "a.mov", tone))[1])
    known = {
        "zcr": 799 / 1599,
        "energy": 1,
        "energy_entropy": np.log2(10),
        "spectral_centroid": 401 / 800,
        "spectral_spread": 0,
        "spectral_entropy": 0,
        "spectral_flux": 0,
        "spectral_rolloff": 0.5,
    }
    for name, value in known.items():
        assert_close(columns[f"{name}_mean"], value)
        assert_close(columns[f"{name}_std"], 0)


def test_silence_and_no_sound_give_the_same_finite_rows(keyreel, tmp_path, clip):
    expected = np.zeros((4, len(NAMES)))
    expected[:, NAMES.index("mfcc_1_mean")] = np.sqrt(40) * np.log10(EPS)
    _, values, warnings = measure(keyreel, film(tmp_path / "a.mov", np.zeros(4 * RATE)))
    assert_close(values, expected)
    assert warnings == ""
    _, values, warnings = measure(keyreel, clip)
    assert_close(values, expected)
    assert "no sound" in warnings


@pytest.mark.parametrize("sound_seconds", [1.23, 5])
def test_sound_is_padded_or_cut_to_the_video(keyreel, tmp_path, sound_seconds):
    samples = music(sound_seconds)
    _, values, warnings = measure(keyreel, film(tmp_path / "a.mov", samples, seconds=3))
    assert_close(values, mid_term(np.r_[samples, np.zeros(3 * RATE)][: 3 * RATE]))
    assert warnings == ""


def test_sound_that_starts_late_or_pauses_keeps_its_place(keyreel, tmp_path):
    samples = music(3)
    gaps = "asetnsamples=1600,asetpts='PTS+(0.5+gte(T,0.95))/TB'"
    video = film(tmp_path / "a.mkv", samples, seconds=4.5, coding=("-af", gaps, *PCM))
    placed = np.r_[np.zeros(RATE // 2), samples[:RATE], np.zeros(RATE), samples[RATE:]]
    assert_close(measure(keyreel, video)[1], mid_term(placed))


@pytest.mark.parametrize(
    ("start", "end", "first_window", "repeats"),
    [(7, 9, 70, 0), (1.36, 3.52, 13, 0), (0, 2.04, 0, 1), (2.96, 3, 29, 0), (3, 3.04, 30, 0)],
)
def test_a_selection_has_the_rows_of_the_auto_set(
    keyreel, tmp_path, start, end, first_window, repeats
):
    samples = music(10)
    selection = (film(tmp_path / "a.mov", samples, fps=25), "--from", start, "--to", end)
    times, values, _ = measure(keyreel, *selection)
    assert np.array_equal(times, measure(keyreel, *selection, kind="auto")[0])
    first = first_window * RATE // 10
    expected = mid_term(samples[first : max(round(end * RATE), first + RATE // 10)], first_window)
    assert_close(values, np.r_[expected, expected[-1:].repeat(repeats, 0)])


def test_joined_parts_are_one_signal(keyreel, tmp_path):
    samples = music(4)
    cut = RATE * 5 // 4
    first = film(tmp_path / "1.mov", samples[:cut], fps=20)
    second = film(tmp_path / "2.mov", samples[cut:], fps=20)
    assert_close(measure(keyreel, "--join", first, second)[1], mid_term(samples))
    late = measure(keyreel, "--join", first, second, "--from", 1.25)[1]
    assert_close(late, mid_term(samples[RATE * 12 // 10 :], 12))


def test_other_formats_give_the_samples_of_ffmpegs_wav_file(keyreel, tmp_path):
    coding = ("-af", "pan=stereo|c0=c0|c1=0.3*c0", "-ar", 44100, "-c:a", "pcm_f32le")
    video = film(tmp_path / "a.mov", music(2), coding=coding)
    samples = np.frombuffer(ffmpeg("-i", video, *AS_WAV), "<i2")
    assert_close(measure(keyreel, video)[1], mid_term(samples))


def test_vorbis_is_not_broken_up_by_its_uneven_timestamps(keyreel, corpus):
    video = corpus / "videos/tears_of_steel.webm"
    decoded = np.frombuffer(ffmpeg("-i", video, "-t", 5, *AS_WAV), "<i2")
    samples = np.r_[np.zeros(RATE * 3 // 1000), decoded][: 4 * RATE]  # It starts 3 ms late.
    assert_close(measure(keyreel, video, "--to", 4)[1], mid_term(samples))


def test_threads_do_not_change_the_result(keyreel, tmp_path):
    samples = music(65)  # More than is measured at once.
    video = film(tmp_path / "a.mov", samples, fps=1)
    one, three = (measure(keyreel, video, "--threads", count)[1] for count in (1, 3))
    assert np.array_equal(one, three)
    assert_close(one, mid_term(samples))


def test_a_signal_too_long_to_keep_gives_the_same_values(keyreel, tmp_path):
    period = music(10)
    values = measure(keyreel, film(tmp_path / "a.mov", np.tile(period, 121), fps=0.1))[1]
    assert_close(values[10:], np.tile(mid_term(np.tile(period, 2))[10:], (120, 1)))


def packets_of_sound(video):
    query = ("-select_streams", "a", "-show_entries", "packet=pts_time,pos,size", "-of", "json")
    listing = subprocess.check_output(["ffprobe", "-v", "error", *query, video])
    packets = json.loads(listing)["packets"]
    return [(float(p["pts_time"]), int(p["pos"]), int(p["size"])) for p in packets]


def test_damaged_sound_is_reported_and_silent(keyreel, tmp_path):
    video = film(tmp_path / "a.mov", music(6), coding=("-c:a", "aac"))
    data = bytearray(video.read_bytes())
    for time, position, size in packets_of_sound(video):
        if 1.8 < time < 3.2:
            data[position : position + size] = b"\0" * size
    video.write_bytes(data)
    _, values, warnings = measure(keyreel, video, status=3)
    (lost,) = re.findall(r"sound from 0:(\S+) to 0:(\S+) is damaged", warnings)
    assert list(map(float, lost)) == pytest.approx([1.8, 3.2], abs=0.1)
    assert list(named(values)["zcr_mean"] > 0) == [True, True, False, True, True, True]
    assert measure(keyreel, video, "--from", 4)[2] == ""


def test_sound_that_the_container_lost_is_reported(keyreel, tmp_path):
    video = film(tmp_path / "a.mkv", music(6), coding=(*PCM, "-cluster_time_limit", 500))
    data = bytearray(video.read_bytes())
    data[len(data) // 2 : len(data) // 2 + RATE] = bytes(RATE)
    video.write_bytes(data)
    assert re.search(r"sound from 0:0[23]\S+ to 0:0[34]", measure(keyreel, video, status=3)[2])


def test_sound_in_an_unknown_codec_is_reported(keyreel, tmp_path):
    video = film(tmp_path / "a.mkv", music(2))
    video.write_bytes(video.read_bytes().replace(b"A_PCM/INT/LIT", b"A_UNHEARD/OF/"))
    assert "sound from 0:00.000 to 0:02.000" in measure(keyreel, video, status=3)[2]


def test_a_truncated_file_is_reported(keyreel, tmp_path):
    video = film(tmp_path / "a.mov", music(6), coding=(*PCM, "-movflags", "+faststart"))
    os.truncate(video, video.stat().st_size // 2)
    assert "lost" in measure(keyreel, video, status=3)[2]


@pytest.mark.parametrize("kind", ["auto", "audio"])
def test_only_coding_features_can_be_reencoded(keyreel, clip, kind):
    refused = keyreel("features", clip, "--set", kind, "--reencode", "-o", "a.csv", status=2)
    assert "--reencode is for --set coding" in refused.stderr
