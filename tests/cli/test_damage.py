"""Truncated, damaged and unusable inputs."""

import os
import random

import pytest
from footage import H264, HEIGHT, WIDTH, assert_exact_stills, encode, frames_of, pan, probe, scenery
from support import decode_frames, ffmpeg

GOP = ("-g", 25, "-sc_threshold", 0)
HEVC = (
    "-c:v",
    "libx265",
    "-preset",
    "ultrafast",
    "-x265-params",
    "keyint=25:open-gop=0:log-level=error",
)
CODINGS = {
    "h264.mp4": (*H264, *GOP, "-movflags", "+faststart"),
    "hevc.mp4": (*HEVC, "-movflags", "+faststart"),
    "h264.mkv": (*H264, *GOP),
    "h264.flv": (*H264, *GOP),
    "h264.ts": (*H264, *GOP),
    "mpeg4.avi": ("-c:v", "mpeg4", "-q:v", 3, "-g", 25),
}


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    """Four shots of two seconds, in each coding."""
    folder = tmp_path_factory.mktemp("originals")
    frames = [frame for seed in range(4) for frame in pan(seed, 50, 1.5)]
    return {name: encode(folder / name, frames, *coding) for name, coding in CODINGS.items()}


def packet_at(video, number):
    packet = probe(video, "packet=pos,size")["packets"][number]
    return int(packet["pos"]), int(packet["size"])


def wipe(original, copy, start, end):
    data = bytearray(original.read_bytes())
    data[start:end] = bytes(end - start)
    copy.write_bytes(data)
    return copy


@pytest.mark.parametrize("name", CODINGS)
def test_a_truncated_file_gives_what_is_left(keyreel, tmp_path, originals, name):
    offset, size = packet_at(originals[name], 125)
    (tmp_path / name).write_bytes(originals[name].read_bytes()[: offset + size // 2])
    summary = keyreel.summary("keyframes", name, "--format", "png", status=3)
    assert [frame // 50 for frame in frames_of(summary)] == [0, 1, 2]
    assert_exact_stills(summary, decode_frames(originals[name], WIDTH, HEIGHT))
    (lost,) = summary["lost"]
    assert lost["start"] == pytest.approx(5, abs=0.1)
    if name != "h264.ts":  # A broadcast stream doesn't state its length.
        assert lost["end"] == pytest.approx(8, abs=0.1)
    assert "0:05" in summary["warnings"][0]


def test_losing_only_the_seek_table_loses_no_video(keyreel, tmp_path, originals):
    (tmp_path / "cut.mkv").write_bytes(originals["h264.mkv"].read_bytes()[:-20])
    assert keyreel.summary("keyframes", "cut.mkv")["source"]["frames"] == 200


@pytest.mark.parametrize("name", CODINGS)
def test_damage_is_named_and_shunned_and_the_rest_is_read(keyreel, tmp_path, originals, name):
    offset, size = packet_at(originals[name], 50)
    wipe(originals[name], tmp_path / name, offset + size // 4, offset + size * 3 // 4)
    summary = keyreel.summary("keyframes", name, "--exhaustive", "--format", "png", status=3)
    (lost,) = summary["lost"]
    assert (lost["start"], lost["end"]) == pytest.approx((2, 3), abs=0.1)
    assert [frame // 50 for frame in frames_of(summary)] == [0, 1, 2, 3]
    assert_exact_stills(summary, decode_frames(originals[name], WIDTH, HEIGHT))


@pytest.mark.parametrize("name", ["h264.mp4", "hevc.mp4", "h264.mkv", "h264.ts"])
def test_a_wiped_stretch_is_reported_without_decoding_everything(
    keyreel, tmp_path, originals, name
):
    start, end = (packet_at(originals[name], number)[0] for number in (60, 90))
    wipe(originals[name], tmp_path / name, start, end)
    summary = keyreel.summary("keyframes", name, status=3)
    assert 2 <= summary["lost"][0]["start"] <= 2.5
    assert 3.6 <= summary["lost"][-1]["end"] <= 6
    assert summary["keyframes"][-1]["time"] >= 6


@pytest.mark.parametrize("name", ["h264.mp4", "hevc.mp4", "h264.mkv"])
def test_a_damaged_first_picture_is_reported(keyreel, tmp_path, originals, name):
    offset, _ = packet_at(originals[name], 0)
    summary = keyreel.summary(
        "keyframes", wipe(originals[name], tmp_path / name, offset, offset + 1024), status=3
    )
    assert summary["lost"][0]["start"] == 0
    assert len(summary["keyframes"]) == 4


def test_times_stay_true_after_a_hole_in_an_avi(keyreel, tmp_path, originals):
    start, end = (packet_at(originals["mpeg4.avi"], number)[0] - 8 for number in (110, 125))
    summary = keyreel.summary(
        "shots", wipe(originals["mpeg4.avi"], tmp_path / "hole.avi", start, end), status=3
    )
    assert summary["lost"] == [{"start": 4.4, "end": 5}]
    assert (summary["shots"][-1]["start"], summary["shots"][-1]["end"]) == (6, 8)


def test_an_avi_cut_between_packets_is_reported(keyreel, tmp_path, originals):
    offset, _ = packet_at(originals["mpeg4.avi"], 125)
    (tmp_path / "cut.avi").write_bytes(originals["mpeg4.avi"].read_bytes()[: offset - 8])
    assert keyreel.summary("keyframes", "cut.avi", status=3)["lost"] == [{"start": 5, "end": 8}]
    assert "lost" in keyreel("keyframes", "cut.avi", "--from", 6, status=1).stderr


def test_intra_refresh_heals_damage(keyreel, tmp_path):
    video = encode(
        tmp_path / "refresh.mp4", pan(1, 200), *H264, "-x264-params", "keyint=25:intra-refresh=1"
    )
    offset, size = packet_at(video, 45)
    (lost,) = keyreel.summary("keyframes", wipe(video, video, offset, offset + size), status=3)[
        "lost"
    ]
    assert 2 < lost["end"] < 4


def test_a_damaged_jpeg_is_reported(keyreel, tmp_path):
    video = encode(tmp_path / "mjpeg.mov", pan(1, 20), "-c:v", "mjpeg", "-pix_fmt", "yuvj420p")
    data = bytearray(video.read_bytes())
    offset, size = packet_at(video, 10)
    data[offset + size // 2 : offset + size // 2 + 64] = b"\xff\x00" * 32
    video.write_bytes(data)
    assert keyreel.summary("shots", video, status=3)["lost"] == [{"start": 0.4, "end": 0.44}]


def test_one_stray_timestamp_adds_no_time(keyreel, tmp_path, originals):
    stray = "setts=pts='PTS+eq(N,70)*900000000':dts=DTS"
    ffmpeg("-i", originals["h264.mkv"], "-c", "copy", "-bsf:v", stray, tmp_path / "stray.mkv")
    assert keyreel.summary("shots", "stray.mkv")["shots"][-1]["end"] == 8


def test_losing_only_sound_loses_no_video(keyreel, tmp_path, originals):
    sound = ("-f", "lavfi", "-i", "sine=duration=20")
    ffmpeg("-i", originals["h264.mkv"], *sound, "-c:v", "copy", "-c:a", "flac", tmp_path / "a.mkv")
    os.truncate(tmp_path / "a.mkv", (tmp_path / "a.mkv").stat().st_size - 5000)
    assert keyreel.summary("keyframes", "a.mkv")["lost"] == []


def test_a_video_with_only_damaged_pictures_still_gets_one(keyreel, tmp_path):
    video = encode(tmp_path / "one_gop.mp4", pan(1, 40))
    offset, size = packet_at(video, 0)
    wipe(video, video, offset + size // 2, offset + size // 2 + 600)
    assert len(keyreel.summary("keyframes", video, status=3)["keyframes"]) == 1


def test_damage_gives_one_result_at_any_thread_count(keyreel, tmp_path):
    video = encode(tmp_path / "one_gop.mp4", pan(1, 120, 1.5), *H264, "-g", 500)
    offset, size = packet_at(video, 61)
    wipe(video, video, offset, offset + size)
    one, many = (keyreel.summary("keyframes", video, "--threads", n, status=3) for n in (1, 4))
    assert one == many


@pytest.mark.parametrize("name", CODINGS)
def test_random_damage_never_crashes(keyreel, tmp_path, originals, name):
    chance = random.Random(name)
    for _ in range(6):
        data = bytearray(originals[name].read_bytes())
        for _ in range(chance.choice([1, 5, 50])):
            at = chance.randrange(chance.choice([2000, len(data)]))
            data[at : at + 8] = chance.randbytes(8)
        (tmp_path / name).write_bytes(data)
        result = keyreel(chance.choice(["keyframes", "shots"]), name, status=None)
        assert result.returncode in (0, 1, 3), result.stderr
        assert "internal" not in result.stderr


def unusable_inputs(folder, original):
    (folder / "empty.mp4").touch()
    (folder / "notes.txt").write_text("Not a video.\n" * 500)
    (folder / "noise.mp4").write_bytes(random.Random(1).randbytes(50_000))
    ffmpeg("-f", "lavfi", "-i", "sine=duration=1", folder / "sound.mp4")
    encode(folder / "photo.png", [scenery(1)], "-pix_fmt", "rgb24")
    encode(folder / "wide.mkv", [scenery(1, 16400, 16)] * 2, "-c:v", "ffv1")
    unfinished = encode(folder / "unfinished.mp4", pan(1, 20))
    os.truncate(unfinished, unfinished.stat().st_size // 2)
    (folder / "unknown.avi").write_bytes(original.read_bytes().replace(b"FMP4", b"QQQ9"))
    return {
        "missing.mp4": "No such file",
        "empty.mp4": "empty",
        "notes.txt": "not a video",
        "noise.mp4": "not a video",
        "sound.mp4": "audio only",
        "photo.png": "still picture",
        "wide.mkv": "16384",
        "unfinished.mp4": "never written",
        "unknown.avi": "(QQQ9) is not supported",
    }


def test_an_unusable_input_gets_one_line_with_the_cause(keyreel, tmp_path, originals):
    for name, cause in unusable_inputs(tmp_path, originals["mpeg4.avi"]).items():
        (line,) = keyreel("keyframes", name, status=1).stderr.splitlines()
        assert name in line
        assert cause in line
