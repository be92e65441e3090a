"""`features --set visual` and `--set deep`, on footage with known answers."""

import numpy as np
import pytest
from footage import H264, encode, pan, probe, scenery, small
from support import ffmpeg

LOSSLESS = ("-c:v", "ffvhuff", "-pix_fmt", "rgb24")
MOTION = ("difference", "flow_speed", "flow_deviation", "flow_ratio")


def table_of(keyreel, *arguments, status=0, **options):
    """The columns by name, without the visual set's prefix."""
    output = ("--quiet", "--overwrite", "-o", "table.csv")
    keyreel("features", *arguments, *output, status=status, **options)
    header, *rows = (keyreel.folder / "table.csv").read_text().splitlines()
    values = np.loadtxt(rows, delimiter=",", ndmin=2)
    assert np.isfinite(values).all()
    return dict(zip(header.replace("visual_", "").split(","), values.T, strict=True))


def visual(keyreel, *arguments, **options):
    return table_of(keyreel, *arguments, "--set", "visual", "--object-rate", 0, **options)


def rows_of(table):
    return np.stack(list(table.values()), axis=1)


def plain(colour, width=32, height=32):
    return np.full((height, width, 3), colour, np.uint8)


@pytest.fixture(scope="module")
def shots(tmp_path_factory):
    """Silent pans of 1.4, 2.6 and 2 s at 10 fps, with a key frame each second."""
    frames = small([*pan(1, 14, 2), *pan(2, 26, 2), *pan(3, 20, 2)])
    path = tmp_path_factory.mktemp("shots") / "shots.mp4"
    return encode(path, frames, *H264, "-g", 10, "-sc_threshold", 0, rate=10)


def test_known_colours(keyreel, tmp_path):
    orange, halves = plain((255, 128, 0)), plain(0)
    halves[:16] = (100, 140, 200)
    # Each second's last frame is the second of its fifth, and so is never measured.
    frames = [*[orange] * 9, halves, *[halves] * 4, *[orange] * 5, halves]
    video = encode(tmp_path / "a.mkv", frames, *LOSSLESS, rate=10)
    table = visual(keyreel, video, env={"PATH": "", "CONDA_PREFIX": ""})
    assert len(table) == 1 + 88
    of_orange = ["red_7", "green_4", "blue_0", "grey_4", "saturation_7", "max_by_mean_2"]
    of_blue = ["red_3", "green_4", "blue_6", "grey_4", "saturation_4", "max_by_mean_0"]
    of_black = [name[:-1] + "0" for name in of_blue]
    for name in list(table)[1:46]:
        mixed = 0.6 * (name in of_orange) + 0.2 * (name in of_blue) + 0.2 * (name in of_black)
        assert table[name] == pytest.approx([int(name in of_orange), mixed]), name
    # The grey of orange is 151, and that of the blue 135. Two of five samples change.
    assert table["difference"] == pytest.approx([0, (151 + 16) / 2 * 2 / 5])
    assert not rows_of(table)[:, 53:].any()


@pytest.mark.parametrize(("rate", "scale"), [(25, 1), (3, 1), (0.5, 1), (5, 4)])
def test_a_pan_has_its_speed_at_any_frame_rate_and_size(keyreel, tmp_path, rate, scale):
    step = 1 if rate == 25 else 3
    frames = [frame[:120, :160] for frame in pan(0, max(int(2 * rate), 3), step)]
    enlarge = ("-vf", f"scale=iw*{scale}:ih*{scale}")
    table = visual(keyreel, encode(tmp_path / "a.mkv", frames, *enlarge, *LOSSLESS, rate=rate))
    speed = step * rate / 200
    assert list(table["time"]) == list(range(round(len(frames) / rate)))
    assert table["flow_speed"] == pytest.approx(speed, rel=0.03)
    assert table["flow_deviation"].max() < 3
    # The mean of the samples' ratios is no less than the ratio of their means.
    assert (table["flow_ratio"] > 0.97 * speed / (table["flow_deviation"] + 1)).all()
    assert (table["flow_ratio"] < table["flow_speed"]).all()
    assert table["difference"].min() > 1


def test_opposite_movements_have_a_large_deviation(keyreel, tmp_path):
    moving = pan(0, 5, 3)
    frames = [np.vstack([a[:120], b[120:]]) for a, b in zip(moving, moving[::-1], strict=True)]
    table = visual(keyreel, encode(tmp_path / "a.mkv", frames, *LOSSLESS, rate=5))
    # A third of the picture moves the other way.
    assert table["flow_deviation"] == pytest.approx(180 / np.sqrt(3), rel=0.2)


def test_shot_lengths_ranges_and_threads(keyreel, shots):
    whole = visual(keyreel, shots, "--threads", 1)
    assert whole["shot_length"] == pytest.approx([1.4, 0.4 * 1.4 + 0.6 * 2.6, 2.6, 2.6, 2, 2])
    assert (rows_of(visual(keyreel, shots, "--threads", 5)) == rows_of(whole)).all()

    part = visual(keyreel, shots, "--from", 1.7, "--to", 4.5)
    assert list(part["time"]) == [1, 2, 3, 4]
    assert part["shot_length"] == pytest.approx([2.3, 2.3, 2.3, 0.5])
    assert (rows_of(part)[1:3, :52] == rows_of(whole)[2:4, :52]).all()


def test_joined_parts_read_as_one_video(keyreel, shots):
    whole, twice = rows_of(visual(keyreel, shots)), rows_of(visual(keyreel, shots, shots, "--join"))
    assert (twice[:6] == whole).all()
    assert twice[7:, 1:] == pytest.approx(whole[1:, 1:])


def test_damaged_seconds_repeat_the_one_before(keyreel, tmp_path, shots):
    packet = probe(shots, "packet=pos,size")["packets"][30]
    start, size = int(packet["pos"]), int(packet["size"])
    data = bytearray(shots.read_bytes())
    data[start : start + size] = bytes(size)
    (tmp_path / "a.mp4").write_bytes(data)
    damaged, whole = visual(keyreel, "a.mp4", status=3), visual(keyreel, shots)
    assert (rows_of(damaged)[:, 1:46] == rows_of(whole)[[0, 1, 2, 2, 4, 5], 1:46]).all()
    assert damaged["difference"][4] == pytest.approx(whole["difference"][5], rel=0.1)


@pytest.mark.parametrize("shape", [(1, 1), (1200, 1), (2, 1200), (25, 25)])
def test_pictures_of_odd_shapes(keyreel, tmp_path, shape):
    frames = [scenery(seed, *shape) for seed in range(2 if shape[0] < 25 else 1)]
    table = visual(keyreel, encode(tmp_path / "a.mkv", frames, "-c:v", "png", "-pix_fmt", "rgb24"))
    assert rows_of(table)[:, 1:46].sum() == pytest.approx(6)
    assert len(frames) == 2 or not any(table[name].any() for name in MOTION)


def test_a_real_face_is_found_upright_only(keyreel, tmp_path, corpus):
    film = corpus / "videos/tears_of_steel.webm"
    sideways, turned = tmp_path / "sideways.mp4", tmp_path / "turned.mp4"
    ffmpeg("-ss", 25, "-i", film, "-t", 0.8, "-vf", "fps=5,transpose=clock", *H264, sideways)
    ffmpeg("-display_rotation", 90, "-i", sideways, "-c", "copy", turned)
    upright = visual(keyreel, turned)
    assert 0.75 <= upright["face_count"][0] <= 1
    assert 0.02 < upright["face_area"][0] < 0.06
    assert visual(keyreel, sideways)["face_count"][0] == 0


def test_deep_features_are_those_of_each_second_s_first_frame(keyreel, tmp_path):
    a, b, c = (scenery(seed, 64, 48) for seed in range(3))
    video = encode(tmp_path / "a.mkv", [a, c, b, c, b, a, a, b], *LOSSLESS, rate=2)
    # Only in integers is a picture's result the same at any place in a batch.
    table = table_of(keyreel, video, "--set", "deep", env={"KEYREEL_PRECISION": "int16"})
    assert list(table) == ["time", *(f"deep_{i}" for i in range(512))]
    of_a, of_b, of_b_again, of_a_again = rows_of(table)[:, 1:]
    assert (of_b == of_b_again).all()
    assert (of_a == of_a_again).all()
    assert abs(of_a - of_b).max() > 0.1


def test_objects_are_counted_by_kind(keyreel, corpus):
    part = ("--from", 2, "--to", 2.5, "--object-rate", 1)
    table = table_of(keyreel, corpus / "videos/motorway.mp4", "--set", "visual", *part)
    assert table["vehicle_count"][0] >= 3
    assert 0.5 < table["vehicle_confidence"][0] <= 1
    assert 0 < table["vehicle_area"][0] < 0.1
    assert table["food_count"][0] == 0
