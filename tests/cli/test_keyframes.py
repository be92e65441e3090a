"""What the default method picks, on footage whose content is known."""

import numpy as np
import pytest
from footage import H264, HEIGHT, WIDTH, blurred, encode, frames_of, pan, scenery, with_noise
from PIL import Image, ImageDraw

LONG_GOP = (*H264, "-x264-params", "keyint=250:min-keyint=250:scenecut=0")
PADDED = ("-b:v", "1500k", "-minrate", "1500k", "-maxrate", "1500k", "-bufsize", "200k")
CODINGS = {
    "h264.mp4": LONG_GOP,
    "no_b_frames.mp4": (*LONG_GOP, "-bf", 0),
    "padded.ts": (*H264, *PADDED, "-x264-params", "keyint=250:scenecut=0:nal-hrd=cbr"),
    "starved.ts": (
        *H264,
        "-b:v",
        "60k",
        "-maxrate",
        "60k",
        "-bufsize",
        "15k",
        "-x264-params",
        "keyint=250:scenecut=0:nal-hrd=cbr",
    ),
    "padded_mpeg2.ts": ("-c:v", "mpeg2video", *PADDED, "-g", 250, "-sc_threshold", 10**9),
    "hevc.mp4": (
        "-c:v",
        "libx265",
        "-preset",
        "ultrafast",
        "-x265-params",
        "keyint=250:scenecut=0:log-level=error",
    ),
    "vp9.webm": (
        "-c:v",
        "libvpx-vp9",
        "-deadline",
        "realtime",
        "-cpu-used",
        8,
        "-g",
        250,
        "-keyint_min",
        250,
    ),
    "intra.avi": ("-c:v", "mjpeg", "-pix_fmt", "yuvj420p"),
}


def count_in(frames, first, end):
    return sum(first <= frame < end for frame in frames)


def with_square(picture, x, y, colour=(240, 240, 240)):
    """The square covers 0.5% of the picture."""
    picture = picture.copy()
    picture[y : y + 17, x : x + 17] = colour
    return picture


@pytest.mark.parametrize("name", CODINGS)
def test_a_half_second_shot_inside_a_long_gop_is_found(keyreel, tmp_path, name):
    frames = pan(1, 1000, 1)
    frames[430:443] = pan(2, 13)
    video = encode(tmp_path / name, frames, *CODINGS[name])
    assert count_in(frames_of(keyreel.summary("keyframes", video)), 430, 443) == 1


@pytest.mark.parametrize("name", CODINGS)
@pytest.mark.parametrize("noise", [0, 4])
def test_a_small_thing_that_crosses_a_still_scene_is_found(keyreel, tmp_path, name, noise):
    frames = [scenery(1)] * 760
    frames[330:380] = [with_square(frames[0], 6 * i, 100) for i in range(50)]
    video = encode(tmp_path / name, with_noise(frames, noise), *CODINGS[name])
    picked = frames_of(keyreel.summary("keyframes", video))
    assert count_in(picked, 330, 380) == 1
    assert len(picked) <= 3


@pytest.mark.parametrize("coding", [H264, LONG_GOP, (*H264, "-g", 25, "-sc_threshold", 0)])
def test_each_shot_gets_one_key_frame_and_a_repeat_none(keyreel, tmp_path, coding):
    lengths = np.random.default_rng(1).integers(13, 90, 16)
    shots = [pan(seed, length, 0.02 if seed == 3 else 0.5) for seed, length in enumerate(lengths)]
    video = encode(tmp_path / "film.mp4", [f for shot in [*shots, shots[3]] for f in shot], *coding)
    picked = frames_of(keyreel.summary("keyframes", video))
    assert np.searchsorted(np.cumsum(lengths), picked, "right").tolist() == list(range(16))


def test_calm_footage_is_mostly_not_decoded(keyreel, tmp_path):
    video = encode(tmp_path / "calm.mp4", pan(1, 1500, 2), *H264, "-g", 50)
    assert keyreel.summary("keyframes", video)["decoded_frames"] < 300
    assert keyreel.summary("keyframes", video, "--exhaustive")["decoded_frames"] >= 1500


@pytest.mark.parametrize("options", [[], ["-n", 2], ["--exhaustive"]])
@pytest.mark.parametrize("blank", [0, 255])
def test_no_blank_faded_or_mixed_frame_is_picked(keyreel, tmp_path, options, blank):
    def mix(a, b):
        shares = np.linspace(0, 1, len(a) + 2)[1:-1]
        return [
            (x * (1 - s) + y * s).astype(np.uint8) for x, y, s in zip(a, b, shares, strict=True)
        ]

    empty = [np.full((HEIGHT, WIDTH, 3), blank, np.uint8)] * 100
    first, second = pan(1, 100, 0.2), pan(2, 80, 0.2)
    frames = (
        empty
        + mix(empty[:20], first[:20])
        + first[20:60]
        + mix(first[60:], second[:40])
        + second[40:]
        + empty
    )
    picked = frames_of(
        keyreel.summary("keyframes", encode(tmp_path / "fades.mp4", frames), *options)
    )
    assert len(picked) == 2
    assert 118 <= picked[0] < 162
    assert 198 <= picked[1] < 240


@pytest.mark.parametrize("options", [[], ["-n", 1]])
def test_the_sharp_one_of_similar_frames_is_picked(keyreel, tmp_path, options):
    frames = [f if 110 <= i < 120 else blurred(f) for i, f in enumerate(pan(1, 150, 0.1))]
    (picked,) = frames_of(
        keyreel.summary("keyframes", encode(tmp_path / "focus.mp4", frames), *options)
    )
    assert 110 <= picked < 120


def test_each_slide_of_a_screencast_is_picked(keyreel, tmp_path):
    random = np.random.default_rng(1)
    frames = []
    for _ in range(6):
        slide = Image.new("RGB", (WIDTH, HEIGHT), "white")
        draw = ImageDraw.Draw(slide)
        draw.rectangle((0, 0, WIDTH, 24), fill="navy")
        for line in range(5):
            words = "".join(random.choice(list("etaoin shrdlu MW"), random.integers(12, 30)))
            draw.text((16, 36 + 26 * line), words, fill="black", font_size=18)
        frames += [np.asarray(slide)] * 30
    picked = frames_of(keyreel.summary("keyframes", encode(tmp_path / "talk.mp4", frames, rate=10)))
    assert [frame // 30 for frame in picked] == list(range(6))


def test_each_passer_by_is_picked_once(keyreel, tmp_path):
    frames = [scenery(1)] * 1000
    starts = [100, 330, 560, 900]
    for number, start in enumerate(starts):
        for i in range(40):
            frames[start + i] = with_square(frames[0], 7 * i, 20 + 35 * number, (250, 30, 30))
    picked = frames_of(
        keyreel.summary("keyframes", encode(tmp_path / "yard.mp4", with_noise(frames, 2)))
    )
    assert [count_in(picked, start, start + 40) for start in starts] == [1] * 4
    assert len(picked) <= 5


@pytest.mark.parametrize("count", [1, 40, 171])
def test_exactly_as_many_as_asked(keyreel, tmp_path, count):
    summary = keyreel.summary(
        "keyframes", encode(tmp_path / "walk.mp4", pan(1, 171, 2)), "-n", count
    )
    assert len(set(frames_of(summary))) == count
    assert summary["warnings"] == []


def test_fewer_different_pictures_than_asked_are_explained(keyreel, tmp_path):
    frames = [scenery(seed) for seed in (1, 2, 1, 3) for _ in range(40)]
    summary = keyreel.summary("keyframes", encode(tmp_path / "slides.mp4", frames), "-n", 10)
    assert len(summary["keyframes"]) == 3
    assert "only 3 different" in summary["warnings"][0]


@pytest.mark.parametrize(
    "frames", [[np.zeros((HEIGHT, WIDTH, 3), np.uint8)] * 50, [scenery(1, 16, 16)]]
)
def test_a_blank_or_tiny_video_gets_its_one_picture(keyreel, tmp_path, frames):
    assert len(keyreel.summary("keyframes", encode(tmp_path / "odd.mp4", frames))["keyframes"]) == 1


@pytest.mark.parametrize("options", [[], ["-n", 12]])
def test_an_hour_gives_key_frames_from_all_of_it(keyreel, tmp_path, options):
    frames = [scenery(seed, 128, 72) for seed in range(12)]
    video = encode(tmp_path / "hour.mp4", frames, *H264, "-r", 2, rate="1/300")
    summary = keyreel.summary("keyframes", video, *options)
    assert [int(keyframe["time"] // 300) for keyframe in summary["keyframes"]] == list(range(12))


@pytest.mark.parametrize("options", [[], ["-n", 7]])
@pytest.mark.parametrize("gop", [20, 1000])
def test_the_thread_count_changes_nothing(keyreel, tmp_path, options, gop):
    frames = [frame for seed in range(6) for frame in pan(seed, 70, 1)]
    video = encode(tmp_path / "film.mp4", frames, *H264, "-g", gop, "-sc_threshold", 0)
    one, many = (keyreel.summary("keyframes", video, "--threads", n, *options) for n in (1, 5))
    assert one == many


def test_real_fixed_camera_shows_every_car(keyreel, corpus):
    picked = frames_of(keyreel.summary("keyframes", corpus / "videos/fixed_cars.mp4"))
    # Model-labelled: the frames in which cars are in full view.
    assert all(count_in(picked, *cars) for cars in [(68, 92), (196, 220), (324, 340)])
    assert len(picked) <= 6
