"""Stills, sizes and times of many kinds of file, against a full decode by the ffmpeg program."""

import numpy as np
import pytest
from footage import (
    H264,
    HEIGHT,
    WIDTH,
    assert_exact_stills,
    encode,
    frame_times,
    frames_of,
    pan,
    probe,
    reference_still,
    scenery,
    stills_of,
)
from support import decode_frames, ffmpeg, mean_difference

X265 = ("-c:v", "libx265", "-preset", "ultrafast", "-x265-params")
FAST_VPX = ("-deadline", "realtime", "-cpu-used", 8, "-g", 20)
CODINGS = {
    "closed.mp4": (*H264, "-g", 20),
    "open.mp4": (*H264, "-x264-params", "keyint=20:open-gop=1:b-adapt=0:scenecut=0"),
    "open.ts": (*H264, "-x264-params", "keyint=20:open-gop=1:b-adapt=0:scenecut=0"),
    "refresh.mp4": (*H264, "-x264-params", "keyint=20:intra-refresh=1"),
    "fragments.mp4": (*H264, "-g", 20, "-movflags", "frag_keyframe+empty_moov"),
    "no_cues.mkv": (*H264, "-g", 20, "-live", 1),
    "h264.avi": (*H264, "-g", 20),
    "h264.flv": (*H264, "-g", 20),
    "raw.h264": (*H264, "-g", 20),
    "open_hevc.mkv": (*X265, "keyint=20:log-level=error"),
    "layers.mp4": (*X265, "keyint=20:temporal-layers=1:log-level=error"),
    "raw.hevc": (*X265, "keyint=20:log-level=error"),
    "dvd.vob": ("-c:v", "mpeg2video", "-bf", 2, "-q:v", 4),
    "mpeg2.mxf": ("-c:v", "mpeg2video", "-bf", 2, "-q:v", 4),
    "raw.m2v": ("-c:v", "mpeg2video", "-bf", 2, "-q:v", 4),
    "mpeg4.avi": ("-c:v", "mpeg4", "-bf", 2, "-q:v", 4),
    "wmv2.wmv": ("-c:v", "wmv2", "-q:v", 4),
    "vp8.webm": ("-c:v", "libvpx", *FAST_VPX),
    "vp9.webm": ("-c:v", "libvpx-vp9", *FAST_VPX),
    "av1.mkv": ("-c:v", "libaom-av1", "-usage", "realtime", "-cpu-used", 8, "-g", 20),
    "mjpeg.avi": ("-c:v", "mjpeg", "-pix_fmt", "yuvj422p"),
    "ffv1.mkv": ("-c:v", "ffv1", "-pix_fmt", "bgr0"),
    "palette.avi": ("-c:v", "rawvideo", "-pix_fmt", "pal8"),
    "grey.mkv": ("-c:v", "ffv1", "-pix_fmt", "gray"),
    "full_range.mp4": (
        *H264,
        "-vf",
        "scale=out_range=full:out_color_matrix=bt709",
        "-colorspace",
        "bt709",
        "-color_range",
        "pc",
    ),
}


@pytest.fixture(scope="module")
def film():
    """Three shots in which no two frames are alike."""
    return pan(1, 33, 2) + pan(2, 31, 2) + pan(3, 36, 2)


@pytest.mark.parametrize("name", CODINGS)
def test_frames_and_times_are_exact(keyreel, tmp_path, film, name):
    video = encode(tmp_path / name, film, *CODINGS[name])
    reference = decode_frames(video, WIDTH, HEIGHT)
    for options in ([], ["-n", 30]):
        summary = keyreel.summary("keyframes", video, "--format", "png", *options)
        assert summary["source"]["frames"] == len(reference) == len(film)
        assert summary["source"]["duration"] == pytest.approx(4, abs=0.002)
        times = [keyframe["time"] for keyframe in summary["keyframes"]]
        assert times == pytest.approx(np.array(frames_of(summary)) / 25, abs=0.002)
        assert_exact_stills(summary, reference)
    assert len(times) == 30
    shots = keyreel.summary("shots", video)["shots"]
    assert [shot["start_frame"] for shot in shots] == [0, 33, 64]


@pytest.mark.parametrize("name", ["open.ts", "open_hevc.mkv", "dvd.vob"])
def test_a_late_part_is_found_by_seeking(keyreel, tmp_path, film, name):
    video = encode(tmp_path / name, film * 6, *CODINGS[name])
    summary = keyreel.summary("keyframes", video, "--format", "png", "--from", 20, "-n", 9)
    assert min(frames_of(summary)) >= 500
    assert_exact_stills(summary, decode_frames(video, WIDTH, HEIGHT))


@pytest.mark.parametrize("name", ["open.ts", "raw.m2v"])
def test_a_stream_that_starts_mid_gop_counts_from_its_first_picture(keyreel, tmp_path, film, name):
    whole = encode(tmp_path / name, film, *CODINGS[name])
    third_packet = int(probe(whole, "packet=pos")["packets"][2]["pos"])
    video = tmp_path / f"late_{name}"
    video.write_bytes(whole.read_bytes()[third_packet:])
    reference = decode_frames(video, WIDTH, HEIGHT)
    summary = keyreel.summary("keyframes", video, "--format", "png", "-n", 8)
    assert summary["source"]["frames"] == len(reference) < len(film)
    assert_exact_stills(summary, reference)


def test_an_edit_list_hides_frames(keyreel, tmp_path, film):
    whole = encode(tmp_path / "whole.mp4", film, *CODINGS["open.mp4"])
    ffmpeg("-ss", 1.1, "-i", whole, "-c", "copy", tmp_path / "trimmed.mp4")
    reference = decode_frames(tmp_path / "trimmed.mp4", WIDTH, HEIGHT)
    summary = keyreel.summary("keyframes", "trimmed.mp4", "--format", "png", "-n", 12)
    assert summary["source"]["frames"] == len(reference) == 72
    assert_exact_stills(summary, reference)


def test_time_runs_on_where_timestamps_jump_back(keyreel, tmp_path):
    parts = [encode(tmp_path / f"{seed}.ts", pan(seed, 50)) for seed in (1, 2, 3)]
    (tmp_path / "joined.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    shots = keyreel.summary("shots", "joined.ts")["shots"]
    assert [(shot["start"], shot["end"]) for shot in shots] == [(0, 2), (2, 4), (4, 6)]


def test_a_variable_rate_gives_the_real_times(keyreel, tmp_path, film):
    slow_down = ("-vf", "settb=1/1000,setpts='N*40+max(N-50,0)*160'", "-enc_time_base", "1/1000")
    video = encode(tmp_path / "vfr.mkv", film, *H264, *slow_down, "-fps_mode", "passthrough")
    shots = keyreel.summary("shots", video)["shots"]
    assert [shot["start"] for shot in shots] == [0, 1.32, 4.8]
    assert shots[-1]["end"] > frame_times(video)[-1]


def test_a_wrong_rate_in_the_header_changes_no_time(keyreel, tmp_path):
    retime = ("-vf", "settb=1/1500,setpts=N*100", "-fps_mode", "passthrough")
    video = encode(
        tmp_path / "dvr.mkv",
        pan(1, 30) + pan(2, 30),
        *H264,
        *retime,
        "-enc_time_base",
        "1/1500",
        rate=100,
    )
    assert probe(video, "stream=avg_frame_rate")["streams"][0]["avg_frame_rate"] != "15/1"
    shots = keyreel.summary("shots", video)["shots"]
    assert [shot["end"] for shot in shots] == pytest.approx([2, 4], abs=0.002)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("mirror", [False, True])
def test_stills_are_upright(keyreel, tmp_path, degrees, mirror):
    picture = scenery(1)
    coded = encode(tmp_path / "coded.mp4", [picture] * 5)
    turn = ("-display_rotation", degrees, *(["-display_hflip"] if mirror else []))
    ffmpeg(*turn, "-i", coded, "-c", "copy", tmp_path / "phone.mp4")
    summary = keyreel.summary("keyframes", "phone.mp4")
    expected = np.rot90(picture, degrees // 90)[:, :: -1 if mirror else 1]
    assert (summary["source"]["height"], summary["source"]["width"]) == expected.shape[:2]
    assert mean_difference(stills_of(summary)[0], expected) < 6


def test_anamorphic_stills_have_square_pixels(keyreel, tmp_path):
    picture = scenery(1, 1024, 576)
    video = encode(tmp_path / "pal.mp4", [picture] * 3, *H264, "-vf", "scale=704:576,setdar=16/9")
    assert mean_difference(stills_of(keyreel.summary("keyframes", video))[0], picture) < 6


@pytest.mark.parametrize("order", ["top", "bottom"])
def test_interlaced_stills_show_one_instant(keyreel, tmp_path, order):
    fields = pan(1, 40, 6)
    weave = ("-vf", f"tinterlace=interleave_{order}", "-flags", "+ildct+ilme")
    video = encode(tmp_path / "tv.ts", fields, "-c:v", "mpeg2video", "-q:v", 2, *weave, rate=50)
    summary = keyreel.summary("keyframes", video, "-n", 1, "--format", "png")
    (frame,), (still,) = frames_of(summary), stills_of(summary)
    woven = decode_frames(video, WIDTH, HEIGHT)[frame]
    assert mean_difference(still, fields[2 * frame]) < 0.5 * mean_difference(
        woven, fields[2 * frame]
    )


def test_a_still_picture_flagged_interlaced_keeps_its_detail(keyreel, tmp_path):
    flag = ("-vf", "setfield=tff", "-flags", "+ildct+ilme")
    video = encode(tmp_path / "film.ts", [scenery(1)] * 3, "-c:v", "mpeg2video", "-q:v", 2, *flag)
    summary = keyreel.summary("keyframes", video, "--format", "png")
    woven = decode_frames(video, WIDTH, HEIGHT)[frames_of(summary)[0]]
    assert mean_difference(stills_of(summary)[0], woven) < 0.2


def pq(nits):
    y = (nits / 10000) ** (2610 / 16384)
    return ((3424 / 4096 + 2413 / 128 * y) / (1 + 2392 / 128 * y)) ** (2523 / 32)


def hlg(nits):
    scene = (nits / 1000) ** (1 / 1.2)
    curve = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), curve)


@pytest.mark.parametrize(("transfer", "curve"), [("smpte2084", pq), ("arib-std-b67", hlg)])
def test_hdr_keeps_mid_tones_and_hues(keyreel, tmp_path, transfer, curve):
    colours = np.array([[118, 118, 118], [160, 110, 90], [70, 110, 165], [60, 120, 50]])
    light = ((colours / 255 + 0.055) / 1.055) ** 2.4
    to_bt2020 = np.array(
        [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]]
    )
    nits = np.vstack([203 * light @ to_bt2020.T, [[400] * 3, [1000] * 3]])
    bars = np.tile((255 * curve(nits)).round().astype(np.uint8).repeat(32, axis=0), (96, 1, 1))
    tags = f"scale=out_color_matrix=bt2020,setparams=color_primaries=bt2020:color_trc={transfer}"
    video = encode(
        tmp_path / "hdr.mkv", [bars] * 3, "-c:v", "ffv1", "-pix_fmt", "yuv420p10le", "-vf", tags
    )
    shown = stills_of(keyreel.summary("keyframes", video, "--format", "png"))[0][48, 16::32]
    assert np.abs(shown[:4] - colours).max() <= 7
    assert 220 < shown[4].min() < shown[5].min(), "highlights are bright, and not clipped"


def test_data_tracks_and_cover_art_are_passed_over(keyreel, tmp_path, film):
    video = encode(tmp_path / "plain.mp4", film)
    cover = encode(tmp_path / "cover.png", [scenery(9, 640, 640)], "-pix_fmt", "rgb24")
    art = ("-map", 0, "-map", 1, "-c", "copy", "-disposition:0", "attached_pic")
    ffmpeg("-i", cover, "-i", video, *art, "-timecode", "01:00:00:00", tmp_path / "camera.mp4")
    source = keyreel.summary("keyframes", "camera.mp4")["source"]
    assert (source["width"], source["frames"]) == (WIDTH, len(film))


# Each real file with its size as displayed.
REAL_FILES = {
    "anamorphic_mpeg1.mpg": (501, 288),
    "animated.gif": (314, 273),
    "av1.mp4": (1080, 720),
    "chapters.mp4": (1080, 720),
    "cover_art.mkv": (640, 360),
    "cover_art.mp4": (640, 360),
    "editlist_hevc_hlg_rot90.mp4": (1080, 1920),
    "fragmented.mp4": (1080, 720),
    "h264.flv": (1080, 720),
    "hdr10_pq_av1_portrait.mp4": (720, 1280),
    "hdr10_pq_hevc_tiles.mp4": (1920, 1080),
    "hevc_444_12bit.mp4": (321, 241),
    "iphone14pro_hevc_dolbyvision_rot90.mov": (720, 1280),
    "iphone6s_h264_rot90.mov": (720, 1280),
    "mpeg2_422_ac3.ts": (1920, 1080),
    "mpeg2_program_stream.mpg": (640, 426),
    "mpeg4.avi": (960, 400),
    "resolution_change.h264": (848, 464),
    "rotate_and_mirror.mp4": (720, 1080),
    "start_at_10s.mp4": (1137, 640),
    "vfr_screen_recording.mp4": (3026, 1386),
    "vp9_10bit.webm": (426, 240),
    "vp9_no_duration.webm": (1280, 720),
}


@pytest.mark.parametrize("name", REAL_FILES)
def test_real_files(keyreel, corpus, name):
    video = corpus / "formats" / name
    summary = keyreel.summary("keyframes", video, "-n", 2, "--format", "png")
    times = frame_times(video)
    source = summary["source"]
    assert (source["width"], source["height"]) == REAL_FILES[name]
    assert source["frames"] == len(times)
    if np.isnan(times[1]):
        times = np.arange(len(times)) / 30  # The raw stream's own header gives that rate.
    longest_frame = np.nanmax(np.diff(times))
    assert np.nanmax(times) < source["duration"] < np.nanmax(times) + 1.5 * longest_frame

    (stream,) = probe(video, "stream=color_primaries")["streams"]
    for keyframe, still in zip(summary["keyframes"], stills_of(summary), strict=True):
        assert keyframe["time"] == pytest.approx(times[keyframe["frame"]], abs=0.001)
        reference = reference_still(video, keyframe["frame"], still.shape)
        if stream.get("color_primaries") == "bt2020":
            # The reference keeps the coded tones, so only their order of brightness can agree.
            ranks = [image[::4, ::4].max(2).argsort(None).argsort() for image in (still, reference)]
            assert np.corrcoef(ranks)[0, 1] > 0.95
        else:
            assert mean_difference(still, reference) < 1


def test_a_real_file_that_ends_within_a_picture_is_reported(keyreel, corpus):
    summary = keyreel.summary("shots", corpus / "formats/anamorphic_mpeg1.mpg", status=3)
    assert summary["lost"][0]["start"] >= 1.3


def test_real_sound_with_cover_art_is_refused(keyreel, corpus):
    result = keyreel("keyframes", corpus / "formats/audio_only_cover_art.mp3", status=1)
    assert "audio only" in result.stderr
