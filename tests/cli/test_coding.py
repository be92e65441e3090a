"""`features --set coding` and its score, on footage whose every frame is known."""

import os

import numpy as np
import pytest
from footage import (
    H264,
    HEIGHT,
    WIDTH,
    encode,
    frames_of,
    pan,
    probe,
    scenery,
    with_noise,
)
from support import ffmpeg

# With an open GOP and a pyramid of B pictures.
HEVC = ("-c:v", "libx265", "-preset", "superfast", "-x265-params")
SCHEDULED = "log-level=error:keyint=20:scenecut=0:bframes=3:b-adapt=0:ref=2"
CODINGS = {"as_it_is": (*HEVC, SCHEDULED), "anew": H264}
STILL, PAN, CUT = slice(3, 30), slice(34, 58), 65


def features(keyreel, *arguments, status=0):
    """The table as a record array. No library may print beside the program's warnings."""
    table = keyreel.folder / "features.csv"
    options = ("--set", "coding", "--quiet", "--overwrite", "-o", table)
    result = keyreel("features", *arguments, *options, status=status)
    assert status != 0 or result.stderr == ""
    return np.atleast_1d(np.genfromtxt(table, delimiter=",", names=True))


def values(table):
    """Without the times."""
    return np.array(table.tolist())[:, 1:]


def filled_bins(table):
    """The names of the histograms' bins that hold nearly all of the predicted pictures."""
    return [name for name in table.dtype.names[31:] if predicted(table)[name].mean() > 0.85]


def predicted(table):
    return table[table["intra_share_mean"] < 1]


@pytest.fixture(scope="module")
def films(tmp_path_factory):
    """A still; from frame 31 a pan of 6 thousandths of the width a frame; a cut to a still."""
    folder = tmp_path_factory.mktemp("films")
    moving = pan(1, 35, 2)
    frames = [moving[0]] * 30 + moving + [scenery(2) // 2] * 15
    return {
        name: encode(folder / f"{name}.mp4", frames, *coding) for name, coding in CODINGS.items()
    }


@pytest.fixture(params=CODINGS)
def film(request, films):
    return films[request.param]


def test_a_still_is_skipped_a_pan_fills_its_bin_and_a_cut_is_intra(keyreel, film):
    table = features(keyreel, film)
    assert values(table).shape == (80, 64)
    assert table["time"] == pytest.approx(np.arange(80) / 25)

    still = predicted(table[STILL])
    assert np.median(still["skip_share_mean"]) == 1
    assert still["motion_x_none"].min() > 0.95
    assert filled_bins(table[PAN]) == ["motion_left_4", "motion_y_none"]
    # With B pictures it is the next P picture that has nothing to be predicted from.
    reach = 4 if film.stem == "as_it_is" else 1
    assert table["intra_share_mean"][CUT : CUT + reach].max() > 0.8
    assert predicted(table[:CUT])["intra_share_mean"].max() < 0.2


def test_hevc_coded_anew_shows_none_of_its_own_i_pictures(keyreel, films):
    def intra_frames(*options):
        table = features(keyreel, films["as_it_is"], *options)
        return np.flatnonzero(table["intra_share_mean"][:CUT] > 0.5).tolist()

    assert intra_frames() == [0, 20, 40, 60]
    assert intra_frames("--reencode") == [0]


@pytest.mark.parametrize(
    ("turn", "bins"),
    [
        (("-display_rotation", 90), ("motion_x_none", "motion_down_4")),
        (("-display_rotation", -90), ("motion_x_none", "motion_up_4")),
        (("-display_hflip",), ("motion_right_4", "motion_y_none")),
    ],
)
def test_motion_is_as_displayed(keyreel, tmp_path, film, turn, bins):
    ffmpeg(*turn, "-i", film, "-c", "copy", tmp_path / "turned.mp4")
    table = features(keyreel, "turned.mp4", "--to", 2.4)
    assert filled_bins(table[PAN]) == list(bins)


def test_distortion_is_that_of_x265s_own_output(keyreel, tmp_path):
    """At 256x128 and in full range, the pictures reach x265 as they are."""
    frames = [scenery(seed, 256, 128) for seed in (1, 1, 2)]
    raw = ("-c:v", "ffv1", "-vf", "scale=out_range=full", "-color_range", "pc")
    source = encode(tmp_path / "source.mkv", frames, *raw)
    settings = "ctu=64:min-cu-size=8:subme=2:qp=34:ipratio=1:psy-rd=0:ref=1:bframes=0:scenecut=0"
    coding = ("-c:v", "libx265", "-preset", "ultrafast", "-x265-params", f"{settings}:wpp=0")
    ffmpeg("-i", source, *coding, tmp_path / "coded.hevc")

    def luma(video):
        plane = ffmpeg("-i", video, "-vf", "extractplanes=y", "-f", "rawvideo", "-")
        return np.frombuffer(plane, np.uint8).reshape(3, 2, 64, 4, 64).astype(float)

    errors = ((luma(source) - luma(tmp_path / "coded.hevc")) ** 2).mean(axis=(2, 4))
    table = features(keyreel, source)
    assert table["distortion_mean"] == pytest.approx(errors.mean(axis=(1, 2)), rel=1e-4)
    assert table["distortion_std"] == pytest.approx(errors.std(axis=(1, 2)), rel=1e-4)


@pytest.fixture(scope="module", params=CODINGS)
def long_film(request, tmp_path_factory):
    """Long enough for two of the stretches that are coded side by side."""
    video = tmp_path_factory.mktemp("long") / "long.mp4"
    return encode(video, pan(3, 150, 2), *CODINGS[request.param])


def test_neither_threads_nor_a_range_change_a_row(keyreel, long_film):
    whole = features(keyreel, long_film, "--threads", 1)
    assert np.array_equal(features(keyreel, long_film, "--threads", 2), whole)
    assert np.array_equal(features(keyreel, long_film, "--from", 5.16, "--to", 5.6), whole[129:140])
    assert filled_bins(whole[120:140]) == ["motion_left_4", "motion_y_none"]


def test_joined_parts_give_one_table(keyreel, tmp_path, films):
    hevc, h264 = (tmp_path / "part1.mp4", tmp_path / "part3.mp4")
    for link, name in ((hevc, "as_it_is"), (tmp_path / "part2.mp4", "as_it_is"), (h264, "anew")):
        link.symlink_to(films[name])
    table = features(keyreel, hevc, "part2.mp4", "--join")
    assert table["time"] == pytest.approx(np.arange(160) / 25)
    assert np.array_equal(values(table), np.tile(values(features(keyreel, hevc)), (2, 1)))

    mixed = features(keyreel, hevc, h264, "--join", "--to", 3.6)
    assert np.array_equal(mixed[:80], features(keyreel, hevc, "--reencode"))
    assert len(mixed) == 90


def test_a_profile_that_comes_mid_stream_has_it_all_coded_anew(keyreel, tmp_path):
    parts = [
        encode(tmp_path / f"{pixels}.hevc", pan(4, 6), *HEVC, SCHEDULED, "-pix_fmt", pixels)
        for pixels in ("yuv420p", "yuv444p")
    ]
    (tmp_path / "both.hevc").write_bytes(b"".join(part.read_bytes() for part in parts))
    table = features(keyreel, "both.hevc")
    assert len(table) == 12
    assert np.array_equal(table, features(keyreel, "both.hevc", "--reencode"))


@pytest.mark.parametrize(
    ("size", "count", "coding"),
    [((2, 2), 3, H264), ((33, 17), 1, ("-c:v", "ffv1")), ((66, 70), 1, CODINGS["as_it_is"])],
)
def test_the_smallest_videos_have_their_rows(keyreel, tmp_path, size, count, coding):
    video = encode(tmp_path / "tiny.mkv", [scenery(5, *size)] * count, *coding)
    table = features(keyreel, video)
    assert np.isfinite(values(table)).all()
    assert table["intra_share_mean"].tolist() == [1, 0, 0][:count]


def test_a_damaged_frame_keeps_its_row_and_is_reported(keyreel, tmp_path, long_film):
    packet = probe(long_film, "packet=pos,size")["packets"][0]
    start, size = int(packet["pos"]), int(packet["size"])
    data = bytearray(long_film.read_bytes())
    data[start + size // 2 : start + size] = np.random.default_rng(0).bytes(size - size // 2)
    (tmp_path / "damaged.mp4").write_bytes(data)

    table = features(keyreel, "damaged.mp4", status=3)
    assert len(table) == 150
    assert not values(table)[0].any()
    summary = keyreel.summary("keyframes", "damaged.mp4", "--method", "coding", status=3)
    assert summary["lost"][0]["start"] == 0
    assert "damaged" in summary["warnings"][0]


def test_a_truncated_file_gives_the_rows_that_are_left(keyreel, tmp_path, film):
    video = tmp_path / "cut_short.mp4"
    ffmpeg("-i", film, "-c", "copy", "-movflags", "+faststart", video)
    os.truncate(video, int(probe(video, "packet=pos")["packets"][50]["pos"]))
    table = features(keyreel, video, status=3)
    assert len(table) == 50
    assert np.array_equal(table[:40], features(keyreel, film, "--to", 1.6))


@pytest.mark.parametrize("coding", CODINGS)
def test_key_frames_show_each_shot_and_burst_but_no_i_picture(keyreel, tmp_path, coding):
    moving = pan(6, 20, 12)
    frames = [moving[0]] * 50 + moving + [moving[-1]] * 45 + [scenery(7, WIDTH, HEIGHT) // 2] * 50
    video = encode(tmp_path / "film.mp4", with_noise(frames, 1), *CODINGS[coding])
    first, burst, cut = frames_of(keyreel.summary("keyframes", video, "--method", "coding"))
    assert first < 40
    assert 50 < burst <= 69 + 3, "up to the P picture after the pan's last frame"
    assert cut >= 115


@pytest.mark.parametrize("coding", CODINGS)
def test_each_of_many_short_shots_has_a_key_frame(keyreel, tmp_path, coding):
    frames = [frame for seed in range(10, 16) for frame in pan(seed, 10, 2)]
    video = encode(tmp_path / "film.mp4", frames, *CODINGS[coding])
    keys = frames_of(keyreel.summary("keyframes", video, "--method", "coding"))
    assert [frame // 10 for frame in keys] == list(range(6))


def test_the_kind_of_values_is_named(keyreel, films):
    for name, kind in (("as_it_is", "(HEVC read as it is)"), ("anew", "(coded anew)")):
        options = ("--set", "coding", "--to", 0.2, "-o", f"{name}.csv")
        assert kind in keyreel("features", films[name], *options).stdout


def test_a_lost_picture_is_reported_without_temporal_candidates(keyreel, tmp_path):
    settings = "log-level=error:bframes=0:temporal-mvp=0"
    whole = encode(tmp_path / "whole.mkv", pan(8, 12), *HEVC, settings)
    ffmpeg("-i", whole, "-c", "copy", "-bsf:v", r"noise=drop=eq(n\,5)", tmp_path / "gap.mkv")
    assert len(features(keyreel, "gap.mkv", status=3)) == 11


def test_timestamps_against_the_codecs_order_lose_no_frame(keyreel, tmp_path):
    coding = ("-c:v", "libx264", "-x264-params", "bframes=3:b-adapt=0")
    sound = encode(tmp_path / "sound.mkv", pan(9, 13, 8), *coding)
    swap = r"setts=pts=if(eq(PTS\,160)\,120\,if(eq(PTS\,120)\,160\,PTS))"
    ffmpeg("-i", sound, "-c", "copy", "-bsf:v", swap, tmp_path / "swapped.mkv")
    assert probe(tmp_path / "swapped.mkv", "packet=pts")["packets"][1]["pts"] == 120
    assert np.array_equal(features(keyreel, "swapped.mkv"), features(keyreel, sound))


def test_every_format_has_a_row_for_each_frame(keyreel, corpus):
    videos = [video for video in (corpus / "formats").iterdir() if video.suffix != ".mp3"]
    assert videos
    for video in videos:
        ends_within_a_picture = video.name == "anamorphic_mpeg1.mpg"
        table = features(keyreel, video, status=3 if ends_within_a_picture else 0)
        frames = probe(video, "frame=pts_time")["frames"]
        times = np.array([float(frame.get("pts_time", "nan")) for frame in frames])
        assert len(table) == len(times), video.name
        if np.isfinite(times).all():
            assert table["time"] == pytest.approx(np.sort(times) - times.min(), abs=0.002), (
                video.name
            )
        assert np.isfinite(values(table)).all(), video.name
        assert ends_within_a_picture or table["parts_mean"].min() >= 1, video.name
