"""The skim's file: its frames, sound and colours, coded anew or copied."""

import resource
import signal

import numpy as np
import pytest
from footage import H264, stills_of
from skims import (
    RATE,
    checksums,
    counter,
    frames_in,
    inspect,
    lags,
    packet_times,
    read_bars,
    read_numbers,
    read_sound,
    render,
    sound,
    streams,
    sweep,
)
from support import decode_frames, ffmpeg, make_clip, mean_difference

CLIPS = [(0.2, 1.0), (1.48, 2.0), (9.0, 9.6), (11.4, 12.0)]
GOP_OF_ONE_SECOND = ("-g", 25, "-sc_threshold", 0)
WEBM = ("-c:v", "libvpx", "-cpu-used", 5, "-threads", 1, "-c:a", "libopus")
X265 = ("-c:v", "libx265", "-preset", "ultrafast", "-x265-params", "log-level=none:pools=none")


def make(path, *options):
    ffmpeg(*options, path)
    return path


@pytest.fixture(scope="module")
def master(tmp_path_factory):
    """12 s of numbered frames with the sweep, without loss."""
    path = tmp_path_factory.mktemp("master") / "master.nut"
    return make(path, *counter(12), *sweep(12), "-c:v", "rawvideo", "-c:a", "pcm_s16le")


@pytest.fixture(scope="module")
def source(master):
    return make(master.with_name("source.mp4"), "-i", master, *H264, *GOP_OF_ONE_SECOND)


def test_skim_is_an_mp4_for_browsers_with_exactly_the_clips(keyreel, source):
    skim = render(keyreel, source, CLIPS)
    picture, audio = streams(skim)
    assert (picture["codec_name"], picture["pix_fmt"]) == ("h264", "yuv420p")
    assert audio["codec_name"] == "aac"
    assert skim.read_bytes().index(b"moov") < skim.read_bytes().index(b"mdat")
    assert read_numbers(skim) == frames_in(CLIPS)
    assert float(picture["duration"]) == float(audio["duration"]) == 2.52
    assert not lags(skim, CLIPS).any()


def test_threads_change_neither_frames_nor_sound(keyreel, source):
    def content(threads):
        skim = render(keyreel, source, CLIPS, threads=threads)
        return read_numbers(skim), read_sound(skim).tobytes()

    assert content(1) == content(5)


@pytest.mark.parametrize(
    ("name", "options", "samples_off"),
    [
        ("opus.webm", WEBM, 17),
        ("surround.ts", ("-bf", 2, "-c:a", "ac3", "-ac", 6, "-ar", 48000), 1),
        ("mp3.flv", (*H264, "-c:a", "libmp3lame", "-ar", 22050), 17),
        ("pcm.avi", ("-c:a", "pcm_u8", "-ar", 11025), 1),
        ("flac.mkv", (*H264, "-c:a", "flac", "-ar", 96000), 17),
        ("late_start.mp4", (*H264, "-output_ts_offset", 10), 17),
    ],
)
def test_sound_of_any_kind_is_in_step(keyreel, tmp_path, master, name, options, samples_off):
    """Some containers count milliseconds, of 16 samples."""
    skim = render(keyreel, make(tmp_path / name, "-i", master, *GOP_OF_ONE_SECOND, *options), CLIPS)
    assert read_numbers(skim) == frames_in(CLIPS)
    assert abs(lags(skim, CLIPS)).max() <= samples_off


def test_joins_do_not_click_and_touching_clips_do_not_dip(keyreel, tmp_path):
    # The tone is at its top where one clip ends, and at its bottom where the next starts.
    tone = make(tmp_path / "tone.mov", *counter(4), *sound("0.8*cos(2*PI*112.5*t)", 4), *H264)
    heard = read_sound(render(keyreel, tone, [(0, 0.8), (2.04, 3), (3, 4)]))
    steepest_of_tone = 0.8 * 2 * np.pi * 112.5 / RATE
    assert abs(np.diff(heard)).max() < 2 * steepest_of_tone
    touch = round(1.76 * RATE)
    assert abs(heard[touch - 8 : touch + 8]).max() > 0.7


def test_sound_that_starts_late_pauses_and_ends_early_keeps_its_place(keyreel, tmp_path, master):
    keep = "aselect='between(t,1.2,3)+between(t,8,10)'"
    holes = make(tmp_path / "holes.mkv", "-i", master, *H264, "-af", keep, "-c:a", "pcm_s16le")
    clips = [(0, 1), (1.6, 2.2), (5, 6), (9, 9.6), (11, 12)]
    skim = render(keyreel, holes, clips)
    heard = read_sound(skim)
    for start, end in ((0, 0.9), (1.7, 2.5), (3.3, 4.2)):
        assert abs(heard[round(start * RATE) : round(end * RATE)]).max() < 0.001
    assert abs(lags(skim, clips, only=(1, 3))).max() <= 17
    assert float(streams(skim)[1]["duration"]) == 4.2


def test_timestamps_that_jump_back_and_sound_that_changes_its_format(keyreel, tmp_path):
    def half(number, rate, channels):
        inputs = (*counter(8, first=200 * number), *sweep(8, rate, start=8 * number))
        coding = (*H264, *GOP_OF_ONE_SECOND, "-c:a", "mp2", "-ac", channels)
        return make(tmp_path / f"{number}.ts", *inputs, *coding).read_bytes()

    spliced = tmp_path / "spliced.ts"
    spliced.write_bytes(half(0, 48000, 1) + half(1, 32000, 2))
    clips = [(1, 2), (7.4, 7.8), (8.2, 9), (15, 15.6)]
    skim = render(keyreel, spliced, clips)
    assert read_numbers(skim) == frames_in(clips)
    assert abs(lags(skim, clips)).max() <= 2


@pytest.mark.parametrize(("choice", "pitch"), [({}, 600), ({"audio_track": 1}, 300)])
@pytest.mark.parametrize("copy", [False, True])
def test_default_or_chosen_track(keyreel, tmp_path, choice, pitch, copy):
    tracks = (*sound("sin(2*PI*300*t)/2", 1), *sound("sin(2*PI*600*t)/2", 1))
    maps = ("-map", 0, "-map", 1, "-map", 2, "-disposition:a:0", 0, "-disposition:a:1", "default")
    video = make(tmp_path / "tracks.mp4", *counter(1), *tracks, *maps, *H264)
    skim = render(keyreel, video, [(0, 1)], copy=copy, **choice)
    assert len(streams(skim)) == 2
    assert abs(np.fft.rfft(read_sound(skim), RATE)).argmax() == pitch


def test_channels_that_name_no_loudspeakers_are_mixed(keyreel, tmp_path):
    many = sound("|".join(["sin(2*PI*300*t)/2"] * 11), 1)
    video = make(tmp_path / "many.mkv", *counter(1), *many, *H264, "-c:a", "pcm_s16le")
    assert 0.3 < abs(read_sound(render(keyreel, video, [(0, 1)]))).max() < 0.6


def test_silent_video_of_odd_size_at_a_variable_rate(keyreel, tmp_path):
    kept = [n for n in range(100) if n % 7 < 3 or 40 < n < 60]
    drop = ("-vf", "select='lt(mod(n,7),3)+between(n,41,59)'", "-fps_mode", "vfr")
    video = make(tmp_path / "odd.mkv", *counter(4, size="161x97"), *drop, "-c:v", "ffv1")
    skim = render(keyreel, video, [(0.28, 1.4), (2, 3.08)])
    (picture,) = streams(skim)
    assert (picture["width"], picture["height"]) == (160, 96)
    first, second = [n for n in kept if 7 <= n < 35], [n for n in kept if 50 <= n < 77]
    assert read_numbers(skim) == first + second
    starts = np.array([n - 7 for n in first] + [n - 22 for n in second]) / 25
    assert packet_times(skim) == pytest.approx(starts)
    assert float(picture["duration"]) == 2.2


@pytest.mark.parametrize(
    ("coding", "turn", "size"),
    [
        ((), ("-display_rotation", 90), (180, 320)),
        ((), ("-display_rotation", 180), (320, 180)),
        ((), ("-display_rotation", 270, "-display_hflip"), (180, 320)),
        (("-aspect", "8:3"), (), (480, 180)),
        (("-pix_fmt", "yuvj422p"), (), (320, 180)),
        (("-pix_fmt", "yuv444p10le", "-colorspace", "bt709"), (), (320, 180)),
        (("-c:v", "png"), (), (320, 180)),
    ],
)
def test_pictures_look_as_a_player_shows_the_source(keyreel, tmp_path, coding, turn, size):
    coded = make_clip(tmp_path / "coded.mov", *H264, *coding, shots=["smptebars"], seconds=0.2)
    video = make(tmp_path / "shown.mov", *turn, "-i", coded, "-c", "copy")
    skim = render(keyreel, video, [(0, 0.2)])
    (picture,) = streams(skim)
    assert (picture["width"], picture["height"]) == size
    assert (picture["pix_fmt"], picture["sample_aspect_ratio"]) == ("yuv420p", "1:1")
    assert "side_data_list" not in picture
    assert mean_difference(decode_frames(skim, *size), decode_frames(video, *size)) < 2.5


def test_interlaced_video_loses_its_combing(keyreel, tmp_path):
    moving = "color=s=160x96:r=50:d=0.4,geq='128+100*sin((X+12*N)/8)':128:128,interlace=lowpass=0"
    video = make(tmp_path / "woven.ts", "-f", "lavfi", "-i", moving, "-flags", "+ildct", "-q:v", 2)

    def combing(path):
        return abs(np.diff(decode_frames(path, 160, 96).astype(int), axis=1)).mean()

    assert combing(render(keyreel, video, [(0, 0.4)])) < combing(video) / 10


@pytest.mark.parametrize("transfer", ["smpte2084", "arib-std-b67"])
def test_hdr_becomes_sdr_that_looks_like_the_still(keyreel, tmp_path, transfer):
    tags = f"setparams=color_trc={transfer}:color_primaries=bt2020:colorspace=bt2020nc"
    bars = ("-f", "lavfi", "-i", f"smptebars=s=320x180:d=0.2,format=yuv420p10le,{tags}")
    video = make(tmp_path / "hdr.mp4", *bars, *H264)
    (still,) = stills_of(keyreel.summary("keyframes", video, "-n", 1, "-o", "stills"))
    skim = render(keyreel, video, [(0, 0.2)])
    (picture,) = streams(skim)
    assert {picture[f"color_{tag}"] for tag in ("space", "transfer", "primaries")} == {"bt709"}
    assert mean_difference(decode_frames(skim, 320, 180)[0], still) < 4
    assert mean_difference(decode_frames(video, 320, 180)[0], still) > 10


def test_lost_frames_are_covered_by_the_picture_before(keyreel, tmp_path, master):
    video = make(tmp_path / "lost.avi", "-i", master, "-t", 2, "-c:v", "png", "-c:a", "pcm_s16le")
    pictures = video.read_bytes().split(b"IHDR")
    pictures[11] = bytes(8) + pictures[11][8:]  # Its width and height.
    video.write_bytes(b"IHDR".join(pictures))
    skim = render(keyreel, video, [(0.2, 1)], status=3)
    assert read_numbers(skim) == [9 if n == 10 else n for n in range(5, 25)]


def test_parts_of_unlike_size_and_sound(keyreel, tmp_path):
    parts = [
        make(tmp_path / "1.mp4", *counter(2, size="80x48"), *sweep(2), *H264),
        make(tmp_path / "2.mkv", *counter(2, size="160x48", first=50), *H264),
        make(tmp_path / "3.mp4", *counter(2, first=100), *sweep(2, 44100, start=4), *H264),
    ]
    clips = [(1.2, 2.4), (3.6, 4), (4, 4.6), (5.2, 6)]
    skim = render(keyreel, parts, clips)
    pictures = decode_frames(skim, 160, 96)
    assert (streams(skim)[0]["width"], streams(skim)[0]["height"]) == (160, 96)
    assert pictures[20:40, :20].max() < 16 < pictures[20:40, 28:68].min()
    shown = (pictures[:, 48, 8::16, 1] > 128) @ (1 << np.arange(10))
    assert shown.tolist() == frames_in(clips)
    assert abs(lags(skim, clips, only=(0, 2, 3))).max() <= 1
    assert abs(read_sound(skim)[round(0.9 * RATE) : round(1.5 * RATE)]).max() < 0.001


@pytest.mark.parametrize("copy", [False, True])
def test_full_disk_names_the_cause_and_leaves_no_skim(keyreel, tmp_path, source, copy):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    message = render(keyreel, source, [(0, 12)], 1, {"preexec_fn": limit_file_size}, copy=copy)
    assert "File too large" in message
    assert not list(tmp_path.rglob("skim*"))


@pytest.mark.parametrize(
    ("name", "options", "extension", "is_open"),
    [
        ("b_frames.mp4", H264, ".mp4", False),
        ("broadcast.ts", (*H264, "-c:a", "aac"), ".mp4", False),
        ("open.mp4", X265, ".mp4", True),
        (
            "open_hevc.ts",
            (*X265, "-c:a", "aac"),
            ".mp4",
            True,
        ),
        ("open_mpeg2.ts", ("-bf", 2, "-sc_threshold", 10**9, "-ar", 48000), ".mkv", True),
        ("vp8.webm", WEBM, ".webm", False),
    ],
)
def test_copy_holds_exactly_the_sources_frames_and_packets(
    keyreel, tmp_path, master, name, options, extension, is_open
):
    video = make(tmp_path / name, "-i", master, "-g", 30, "-sc_threshold", 0, *options)
    packets = inspect(video, "-select_streams", "v", "-show_entries", "packet=pts,flags")["packets"]
    keys = [number for number, packet in enumerate(packets) if "K" in packet["flags"]]
    shown = sorted(packet["pts"] for packet in packets)
    # A clip starts with a key frame, and ends with the packets before one.
    frames = [(shown.index(packets[keys[a]]["pts"]), keys[b]) for a, b in ((1, 2), (3, 5), (8, 9))]
    assert is_open == any(shown.index(packets[key]["pts"]) != key for key in keys)

    clips = [(first / 25, end / 25) for first, end in frames]
    skim = render(keyreel, video, clips, copy=True)
    assert skim.suffix == extension
    all_frames = checksums(video)
    assert checksums(skim) == [all_frames[n] for n in frames_in(clips)]
    assert np.diff(packet_times(skim)) == pytest.approx(0.04)
    coded_sound = ("-map", "a", "-c", "copy")
    if options[-1] != "aac":  # A broadcast wraps each AAC packet in a header.
        assert set(checksums(skim, *coded_sound)) <= set(checksums(video, *coded_sound))
    half_a_packet = np.diff(packet_times(video, "a")).max() * RATE / 2
    assert abs(lags(skim, clips)).max() <= half_a_packet + 17


def test_copy_keeps_rotation_and_hides_what_the_edit_list_hid(keyreel, tmp_path, source):
    trim = ("-display_rotation", 90, "-ss", 0.4, "-i", source, "-c", "copy")
    video = make(tmp_path / "trimmed.mp4", *trim)
    clips = [(0, 1.6), (3.6, 4.6)]
    skim = render(keyreel, video, clips, copy=True)
    assert streams(skim)[0]["side_data_list"][0]["rotation"] == 90
    all_frames = checksums(video)
    assert checksums(skim) == [all_frames[n] for n in frames_in(clips)]


def test_copy_cuts_pcm_at_the_sample(keyreel, tmp_path, master):
    video = make(
        tmp_path / "edit.mov", "-i", master, "-t", 2, "-c:v", "prores", "-c:a", "pcm_s24le"
    )
    skim = render(keyreel, video, [(0.04, 0.4), (0.44, 0.8), (1.6, 2)], copy=True)
    assert skim.suffix == ".mov"
    whole = read_sound(video)
    wanted = np.concatenate([whole[640:6400], whole[7040:12800], whole[25600:]])
    assert np.array_equal(read_sound(skim), wanted)


def test_copy_joins_like_parts_and_names_the_clip_of_an_unlike_one(keyreel, tmp_path):
    parts = [
        make(tmp_path / f"{n}.mp4", *counter(1, size=size, first=25 * n), *sweep(1, start=n), *H264)
        for n, size in enumerate(["160x96", "160x96", "80x48"])
    ]
    skim = render(keyreel, parts, [(0, 2)], copy=True)
    assert checksums(skim) == checksums(parts[0]) + checksums(parts[1])
    message = render(keyreel, parts, [(0, 1), (2, 3)], status=2, copy=True)
    assert "2.mp4: clip 2 " in message


def test_copy_passes_over_a_damaged_packet_of_sound(keyreel, tmp_path, master):
    video = make(tmp_path / "hit.ts", "-i", master, "-t", 2, *H264, "-c:a", "aac")
    content = bytearray(video.read_bytes())
    header = content.index(b"\xff\xf1\x60", len(content) // 2)
    content[header + 2] = 0x7C  # No such sample rate.
    video.write_bytes(content)
    assert checksums(render(keyreel, video, [(0, 2)], copy=True)) == checksums(video)


FRAME = 1001 / 24000


@pytest.fixture(scope="module")
def hour_of_beeps(tmp_path_factory):
    """A beep of two frames every 24 frames, coded for 1001 packets and then repeated."""
    folder = tmp_path_factory.mktemp("beeps")
    beeps = sound(f"sin(2*PI*1000*t)/2*lt(mod(t,{24 * FRAME}),{2 * FRAME})", 129, 8000)
    coded = make(folder / "beeps.aac", *beeps, "-aac_coder", "fast", "-b:a", "16k")
    sizes = [int(p["size"]) for p in inspect(coded, "-show_entries", "packet=size")["packets"]]
    # The first packet only primes the decoder.
    period = coded.read_bytes()[sizes[0] : sum(sizes[:1002])]
    coded.write_bytes(period * 29)
    return coded


@pytest.mark.parametrize("kept", [range(24), (0, 1, 2, 3, 7, 8, 13, 22, 23)], ids=["ntsc", "vfr"])
def test_an_hour_cut_100_times_stays_in_step(keyreel, tmp_path, hour_of_beeps, kept):
    choose = "+".join(f"eq(mod(n,24),{n})" for n in kept)
    flashes = "color=s=16x16:r=24000/1001:d=10.01,geq='if(lt(mod(N,24),2),235,16)':128:128"
    ten = ("-f", "lavfi", "-i", f"{flashes},select='{choose}'", "-fps_mode", "passthrough")
    loop = ("-stream_loop", 359, "-i", make(tmp_path / "ten.mp4", *ten, *H264, "-bf", 0))
    hour = make(tmp_path / "hour.mp4", *loop, "-i", hour_of_beeps, "-c", "copy")

    random = np.random.default_rng(1)
    seconds = 36 * np.arange(100) + random.integers(0, 30, 100)
    firsts = 24 * seconds + random.choice([7, 8, 13, 22], 100)
    ends = 24 * (seconds + 1) + random.choice([7, 8, 13], 100)
    clips = (np.stack([firsts, ends], axis=1) * FRAME - 1e-5).tolist()
    skim = render(keyreel, hour, clips)

    def onsets(times, is_on):
        on = times[is_on]
        return on[np.diff(on, prepend=-1) > 2 * FRAME]

    wanted = (np.cumsum(ends - firsts) - (ends - 24 * (seconds + 1))) * FRAME
    seen = onsets(packet_times(skim), read_bars(skim, 1)[:, 0] > 128)
    samples = read_sound(skim, 8000)
    heard = onsets(np.arange(len(samples)) / 8000, abs(samples) > 0.25)
    assert seen == pytest.approx(wanted, abs=1e-5)
    assert heard == pytest.approx(wanted, abs=0.002)
