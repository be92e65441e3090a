"""`keyreel watch`, through pipes and servers on loopback."""

import base64
import fcntl
import json
import os
import resource
import signal
import socketserver
import ssl
import subprocess
import termios
import threading
import time
from contextlib import ExitStack
from datetime import datetime, timedelta
from itertools import pairwise

import numpy as np
import pytest
from cameras import H264, SECRET, film, watching, web_camera
from support import decode_frames, ffmpeg, files_in, mean_difference, read_image, wait_until

from bench.rtsp_server import HOST, free_port, publishing, serving

VISITS = [(2, 4), (8, 9.5)]
SLACK = 0.4  # Seconds by which an event's edge may be off.
TS_PACKET = 188


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("cameras")


@pytest.fixture(scope="module")
def gate(folder):
    """12 s of MPEG-TS with B frames, sound and two visits."""
    return film(folder / "gate.ts", *H264, "-c:a", "aac", seconds=12, visits=VISITS, sound=True)


@pytest.fixture(scope="module")
def busy(folder):
    """6 s in which the motion never ends."""
    return film(folder / "busy.ts", seconds=6, visits=[(0.5, 3), (3.01, 6)])


def piped(keyreel, data, *options, status=0, **settings):
    """The notices for a stream of these bytes, by type."""
    with watching(keyreel, "-", *options, stdin=subprocess.PIPE, **settings) as watcher:
        watcher.process.stdin.buffer.write(data)
        watcher.process.stdin.close()
        watcher.end(status=status)
    return watcher.of


def recorded(keyreel, data, *options, status=0):
    """The same through a file, which never seems live, however busy the machine is."""
    (keyreel.folder / "recording").write_bytes(data)
    with watching(keyreel, "recording", *options) as watcher:
        watcher.end(status=status)
    return watcher.of


def spans(events):
    return np.array([(event["offset"], event["offset"] + event["duration"]) for event in events])


def around(visits, shift=0):
    return pytest.approx(np.array(visits) + shift + (-1, 1), abs=SLACK)


def seconds_between(earlier, later):
    return (datetime.fromisoformat(later) - datetime.fromisoformat(earlier)).total_seconds()


def probe(clip):
    """Its streams, once it is sure that it decodes without complaint."""
    command = ["ffprobe", "-v", "warning", "-count_frames", "-show_streams", "-of", "json", clip]
    result = subprocess.run(command, capture_output=True, check=True)
    assert result.stderr == b""
    return json.loads(result.stdout)["streams"]


def assert_covers(keyreel, event):
    """The clip has every frame from its start to the event's end."""
    video = probe(keyreel.folder / event["clip"])[0]
    assert seconds_between(event["clip_start"], event["start"]) >= 0
    length = seconds_between(event["clip_start"], event["end"])
    assert length - 0.1 <= int(video["nb_read_frames"]) / 25 <= length + SLACK


def media_in(folder):
    return {path for path in folder.rglob("*") if path.suffix in (".mp4", ".jpg")}


def test_a_piped_file_gives_its_events_with_their_own_pictures(keyreel, gate):
    of = piped(keyreel, gate.read_bytes(), env={"TZ": "XYZ+3:30"})
    assert spans(of("event")) == around(VISITS)
    assert [motion["start"] for motion in of("motion")] == [event["start"] for event in of("event")]
    assert (of("connected")[0]["width"], of("connected")[0]["sound"]) == (320, True)
    (finished,) = of("finished")
    assert (finished["frames"], finished["dropped"], of("gap")) == (300, 0, [])
    assert finished["decoded"] < 300

    source = decode_frames(gate, 320, 180)
    for event in of("event"):
        start = datetime.fromisoformat(event["start"])
        assert start.utcoffset() == -timedelta(hours=3.5)
        assert abs(start.timestamp() - time.time()) < 600
        assert datetime.fromisoformat((keyreel.folder / event["clip"]).stem) == start
        assert not event["cut_short"]

        def number(key, event=event):
            return round(25 * (event["offset"] + seconds_between(event["start"], event[key])))

        clip = keyreel.folder / event["clip"]
        frames = decode_frames(clip, 320, 180)
        assert number("clip_start") == number("start") // 25 * 25
        assert np.array_equal(frames, source[number("clip_start") :][: len(frames)])
        assert_covers(keyreel, event)
        video, sound = probe(clip)
        assert float(sound["duration"]) == pytest.approx(float(video["duration"]), abs=SLACK)
        still = read_image(keyreel.folder / event["keyframe"])
        shown = source[number("keyframe_time")]
        assert mean_difference(still, shown) < mean_difference(source[0], shown) / 2


@pytest.mark.parametrize(
    ("name", "coding", "extension"),
    [
        ("no-stamps.h264", H264, ".mp4"),
        ("open.ts", ("-c:v", "libx265", "-x265-params", "keyint=25:log-level=none"), ".mp4"),
        ("vp8.webm", ("-c:v", "libvpx", "-deadline", "realtime", "-g", 25), ".mkv"),
        ("padded.avi", (*H264, "-enc_time_base", "1/100"), ".mp4"),
        ("raw.y4m", ("-pix_fmt", "yuv420p"), ".nut"),
    ],
)
def test_other_codings(keyreel, tmp_path, name, coding, extension):
    video = film(tmp_path / name, *coding, seconds=5, visits=[(2.5, 3.5)], size=(160, 96))
    watch = recorded if name.startswith("no-stamps") else piped
    (event,) = watch(keyreel, video.read_bytes())("event")
    assert spans([event]) == around([(2.5, 3.5)])
    assert event["clip"].endswith(extension)
    assert_covers(keyreel, event)
    query = ["-show_entries", "frame=pts", "-of", "json", keyreel.folder / event["clip"]]
    frames = json.loads(subprocess.check_output(["ffprobe", "-v", "error", *query]))["frames"]
    assert len({b["pts"] - a["pts"] for a, b in pairwise(frames)}) == 1


@pytest.mark.parametrize(
    ("name", "coding"),
    [
        ("g711.mkv", ("-c:v", "copy", "-c:a", "pcm_mulaw", "-ar", 8000)),
        ("pcm.mxf", ("-c:v", "mpeg2video", "-bf", 2, "-ar", 48000, "-ac", 2)),
    ],
)
def test_other_sound_becomes_aac_and_stays_in_step(keyreel, tmp_path, gate, name, coding):
    # A beep during the visit. Where the container allows it, some sound is missing before that.
    sound = "volume=0:enable='not(between(t,3,3.5))'"
    sound += ",aselect='not(between(t,1.5,2.5))'" if name == "g711.mkv" else ""
    ffmpeg("-t", 6, "-i", gate, "-af", sound, *coding, tmp_path / name)
    (event,) = piped(keyreel, (tmp_path / name).read_bytes())("event")
    clip = tmp_path / event["clip"]
    assert (clip.suffix, probe(clip)[1]["codec_name"]) == (".mp4", "aac")
    samples = np.frombuffer(ffmpeg("-i", clip, "-ac", 1, "-ar", 8000, "-f", "f32le", "-"), "<f4")
    loud = np.flatnonzero(abs(samples) > 0.05) / 8000
    clip_offset = event["offset"] - seconds_between(event["clip_start"], event["start"])
    assert loud[[0, -1]] + clip_offset == pytest.approx([3, 3.5], abs=0.15)


def test_the_containers_crop_applies(keyreel, tmp_path, busy):
    coding = ("-t", 2, "-i", busy, "-vf", "setsar=0", *H264, "-write_crc32", 0)
    display_unit, crop_20_off_bottom = b"\x54\xb2\x81\x04", b"\x54\xaa\x81\x14"
    data = ffmpeg(*coding, "-f", "matroska", "-").replace(display_unit, crop_20_off_bottom, 1)
    (event,) = piped(keyreel, data)("event")
    assert read_image(tmp_path / event["keyframe"]).shape == (160, 320, 3)
    played = ffmpeg("-i", tmp_path / event["clip"], "-frames:v", 1, "-f", "yuv4mpegpipe", "-")
    assert played.startswith(b"YUV4MPEG2 W320 H160 ")


def test_the_rules_for_events_apply(keyreel, gate):
    assert piped(keyreel, gate.read_bytes(), "--region", "0,0,320,60")("event") == []
    events = piped(keyreel, gate.read_bytes(), "--lead-in", 0, "--lead-out", 0)("event")
    assert spans(events) == pytest.approx(np.array(VISITS), abs=SLACK)
    assert keyreel("watch", gate, "--quiet").stdout.count("\n") == len(VISITS)
    assert "outside" in keyreel("watch", gate, "--region", "400,0,9,9", status=1).stderr


def test_joining_late_a_jump_back_and_a_new_size(keyreel, tmp_path, gate):
    larger = film(tmp_path / "larger.ts", seconds=5, visits=[(0.4, 2)], size=(480, 270))
    late = gate.read_bytes()[40 * TS_PACKET :]
    of = recorded(keyreel, late + larger.read_bytes(), status=None)
    first, second, third = of("event")
    assert spans([first, second]) - first["offset"] + 1 == around(VISITS)
    assert third["offset"] - second["offset"] == pytest.approx(12 - 7, abs=SLACK)
    for event, width in ((first, 320), (third, 480)):
        assert probe(keyreel.folder / event["clip"])[0]["width"] == width
        assert read_image(keyreel.folder / event["keyframe"]).shape[1] == width


def test_a_hole_in_a_recording_is_a_gap(keyreel, tmp_path, busy):
    ffmpeg("-i", busy, "-c", "copy", "-output_ts_offset", 3600, tmp_path / "later.ts")
    of = recorded(keyreel, busy.read_bytes() + (tmp_path / "later.ts").read_bytes(), status=None)
    (hole,) = [gap for gap in of("gap") if gap["cause"] == "missing"]
    assert hole["duration"] == pytest.approx(3594, abs=SLACK)
    assert spans(of("event")) == pytest.approx(np.array([(0, 6), (3600, 3606)]), abs=SLACK)
    for event in of("event"):
        assert_covers(keyreel, event)


def test_a_clip_closes_up_a_hole_after_its_key_frame(keyreel, tmp_path):
    hold = "setts=pts=PTS+gte(PTS*TB\\,3.2)*100/TB:dts=DTS+gte(DTS*TB\\,3.2)*100/TB"
    plain = film(tmp_path / "plain.mkv", *H264, "-bf", 0, seconds=6, visits=[(3.4, 5)])
    ffmpeg("-i", plain, "-c", "copy", "-bsf:v", hold, tmp_path / "held.mkv")
    (event,) = recorded(keyreel, (tmp_path / "held.mkv").read_bytes())("event")
    assert event["offset"] == pytest.approx(103.2, abs=SLACK)
    assert float(probe(tmp_path / event["clip"])[0]["duration"]) < 5


def test_damage_is_a_gap_and_no_event(keyreel, gate):
    query = ["-select_streams", "v", "-show_entries", "packet=pos", "-of", "json", gate]
    packets = json.loads(subprocess.check_output(["ffprobe", "-v", "error", *query]))["packets"]
    data = bytearray(gate.read_bytes())
    key = int(packets[6 * 25]["pos"])
    for start in range(key + TS_PACKET, key + 3 * TS_PACKET, TS_PACKET):
        data[start + 20 : start + TS_PACKET] = np.random.default_rng(start).bytes(TS_PACKET - 20)
    of = recorded(keyreel, data, status=3)
    assert [gap["cause"] for gap in of("gap")] == ["damage"]
    assert spans(of("event")) == around(VISITS)


def test_an_endless_event_is_cut_into_clips(keyreel, busy):
    events = piped(keyreel, busy.read_bytes(), "--max-clip", 2)("event")
    assert len(events) == 3
    assert all(event["cut_short"] and event["duration"] < 2 + SLACK for event in events)
    assert [event["start"] for event in events[1:]] == [event["end"] for event in events[:-1]]
    assert_covers(keyreel, events[1])


def test_the_cap_deletes_the_oldest_of_its_own_files_only(keyreel, tmp_path, gate):
    def run(*options):
        events = piped(keyreel, gate.read_bytes(), *options)("event")
        return [tmp_path / event[key] for event in events for key in ("clip", "keyframe")]

    edited, *oldest = run()
    newer = run()
    edited.write_bytes(b"mine now")
    foreign = edited.with_name("20000101T000000.000+0000.mp4")
    foreign.write_bytes(bytes(10**6))
    os.utime(foreign, (0, 0))
    cap = 2 * sum(path.stat().st_size for path in newer) + 20_000
    newest = run("--max-disk", f"{cap / 1000}k")
    left = media_in(tmp_path)
    assert left >= {edited, foreign, *newest, *newer[2:]}
    assert oldest[1] not in left
    assert sum(path.stat().st_size for path in left - {edited, foreign}) <= cap


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL])
def test_a_signal_in_mid_event(keyreel, tmp_path, busy, how):
    with watching(keyreel, "-", "--timeout", "1h", stdin=subprocess.PIPE) as watcher:
        watcher.process.stdin.buffer.write(busy.read_bytes())
        watcher.process.stdin.flush()
        watcher.wait_for("motion")
        assert "another keyreel" in keyreel("watch", "-", status=1).stderr
        assert watcher.end(how, status=-how if how == signal.SIGKILL else 0) == ""
    if how == signal.SIGKILL:
        assert media_in(tmp_path) == set()
        piped(keyreel, busy.read_bytes())
    else:
        (event,) = watcher.of("event")
        assert event["cut_short"]
        assert_covers(keyreel, event)
    assert len(media_in(tmp_path)) == 2
    assert not list(tmp_path.rglob("*.part"))


def test_a_full_disk_and_a_closed_output_are_errors(keyreel, tmp_path, gate):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    (line,) = keyreel("watch", gate, preexec_fn=limit, status=1).stderr.splitlines()
    assert "summaries/gate" in line
    assert "File too large" in line
    assert files_in(tmp_path) == {}
    reader, writer = os.pipe()
    os.close(reader)
    assert "standard output" in keyreel("watch", gate, stdout=writer, status=1).stderr
    os.close(writer)


def test_a_live_source_drops_frames_and_its_clip_stays_whole(keyreel, tmp_path):
    video = film(tmp_path / "box.mjpeg", "-c:v", "mjpeg", seconds=2.2, visits=[(0.2, 2.2)])
    frames = [b"\xff\xd8" + frame for frame in video.read_bytes().split(b"\xff\xd8")[1:]]
    # Its output is full, so it can do nothing but receive until that is read.
    reader, writer = os.pipe()
    os.write(writer, b" " * fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ))
    with watching(keyreel, "-", stdin=subprocess.PIPE, stdout=writer) as watcher:
        os.close(writer)
        pipe = watcher.process.stdin.buffer
        for frame in frames:
            pipe.write(frame)
            pipe.flush()
            wait_until(lambda: not any(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4))))
            time.sleep(0.04)
        watcher.listen(os.fdopen(reader))
        watcher.wait_for("dropped")
        pipe.close()
        watcher.end()
    (dropped,), (finished,) = watcher.of("dropped"), watcher.of("finished")
    assert finished["dropped"] == dropped["frames"] > 0
    clips = [probe(tmp_path / event["clip"])[0] for event in watcher.of("event")]
    assert int(clips[0]["nb_read_frames"]) == len(frames)


def test_several_streams_and_one_that_fails(keyreel, tmp_path, gate, busy):
    for name, data in (("a", gate.read_bytes()), ("b", busy.read_bytes()), ("c", b"text\n" * 99)):
        (tmp_path / name).mkdir()
        os.mkfifo(tmp_path / name / "cam")
        write = (tmp_path / name / "cam").write_bytes
        threading.Thread(target=write, args=(data,), daemon=True).start()
    result = keyreel("watch", "a/cam", "b/cam", "c/cam", "-o", "out", "--threads", 1, status=1)
    assert result.stderr.startswith("keyreel: c/cam: not a video")
    assert sorted(len(media_in(stream)) for stream in (tmp_path / "out").iterdir()) == [2, 4]


def test_it_reconnects_after_a_stall_a_fault_and_an_end(keyreel, tmp_path, busy):
    def serve(request):
        turn = len(camera.requests)
        request.answer(b"" if turn == 2 else busy.read_bytes(), 503 if turn == 2 else 200)
        if turn == 1:
            request.hang()

    path = "/live?channel=2&usr=ann&loginpas={}&k=s3cr3t"
    with (
        web_camera(serve) as camera,
        watching(
            keyreel,
            *(f"http://{camera.host}{path.format('')}", "--timeout", 0.5),
            env={"KEYREEL_URL_PASSWORD": "s3cr3t&"},
        ) as watcher,
    ):
        for kind, count in (("gap", 1), ("event", 2), ("disconnected", 3)):
            watcher.wait_for(kind, count)
        errors = watcher.end(signal.SIGTERM)
    assert camera.requests[0] == path.format("s3cr3t%26")
    waits = [notice["retry_in"] for notice in watcher.of("disconnected")]
    assert waits[:3] == [0.25, 0.5, 1]
    assert "no video came for 0.5 s" in errors
    assert watcher.of("connected")[0]["address"] == f"http://{camera.host}/live?channel=2"
    assert "s3cr3t" not in errors + str(watcher.notices) + str(files_in(tmp_path))


def test_mjpeg_is_timed_by_its_arrival(keyreel, tmp_path):
    video = film(tmp_path / "box.mjpeg", "-r", 5, seconds=1.2, visits=[(0.3, 1.2)])
    login = "Basic " + base64.b64encode(f"ann:{SECRET}".encode()).decode()

    def serve(request):
        if request.headers["Authorization"] != login:
            request.answer(status=401, WWW_Authenticate='Basic realm="gate"')
            return
        request.answer(Content_Type="multipart/x-mixed-replace; boundary=cut")
        for frame in video.read_bytes().split(b"\xff\xd8")[1:]:
            head = f"--cut\r\nContent-Type: image/jpeg\r\nContent-Length: {len(frame) + 2}\r\n\r\n"
            request.wfile.write(head.encode() + b"\xff\xd8" + frame + b"\r\n")
            time.sleep(0.2)

    with (
        web_camera(serve) as camera,
        watching(keyreel, f"http://ann:{SECRET}@{camera.host}/", "--name", "gate") as watcher,
    ):
        event = watcher.wait_for("event")
        # At the rate that FFmpeg assumes, its six frames last 0.24 s. On a busy machine they may
        # come all at once, and then the next connection tells.
        wait_until(lambda: any(event["duration"] > 0.5 for event in watcher.of("event")))
    assert event["clip"].startswith("summaries/gate/")
    assert probe(tmp_path / event["clip"])[0]["codec_name"] == "mjpeg"


def test_a_wrong_address_is_told_and_not_tried_again(keyreel, tmp_path, gate):
    still = ffmpeg("-i", gate, "-frames:v", 1, "-f", "mjpeg", "-")
    playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:12\n#EXTINF:12,\n/gate.ts\n#EXT-X-ENDLIST\n"
    answers = {
        "/locked": ("user name or password", b"", 403),
        "/missing": ("no stream at this path", b"", 404),
        "/moved": ("redirects", b"", 302),
        "/page": ("not a video", b"<html>Welcome to the camera</html>", 200),
        "/snapshot": ("a still picture", still, 200),
        "/radio": ("audio only", ffmpeg("-i", gate, "-vn", "-c", "copy", "-f", "adts", "-"), 200),
        "/list": ("--allow-playlists", playlist.encode(), 200),
    }

    def serve(request):
        _, body, status = answers.get(request.path, ("", gate.read_bytes(), 200))
        request.answer(body, status, **({"Location": "/gate.ts"} if status == 302 else {}))

    with web_camera(serve) as camera:
        urls = [f"http://ann:{SECRET}@{camera.host}{path}" for path in answers]
        result = keyreel("watch", *urls, status=1)
        assert sorted(camera.requests) == sorted(answers)
        allowed = keyreel("watch", urls[-1], "--allow-playlists")
    for path, (cause, _, _) in answers.items():
        (line,) = [line for line in result.stderr.splitlines() if f"{camera.host}{path}: " in line]
        assert cause in line
    assert allowed.stdout.count('"type":"event"') == 2
    assert SECRET not in result.stdout + result.stderr + allowed.stdout + str(files_in(tmp_path))


def test_tls_is_verified_for_what_a_playlist_names_too(keyreel, tmp_path, busy):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = f"openssl req -x509 -newkey ed25519 -nodes -subj /CN={HOST}".split()
    command += ["-addext", f"subjectAltName=IP:{HOST}", "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)

    with web_camera(lambda request: request.answer(busy.read_bytes()), tls) as camera:
        url = f"https://{camera.host}/busy.ts"
        playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\n{url}\n#EXT-X-ENDLIST\n"
        (tmp_path / "list.m3u8").write_text(playlist)
        refused = keyreel("watch", url, "list.m3u8", "--allow-playlists", status=1)
        assert (refused.stderr.count("--ca-file"), camera.requests) == (2, [])
        keyreel("keyframes", "list.m3u8", "--allow-playlists", status=1)
        assert camera.requests == []
        keyreel("keyframes", "list.m3u8", "--allow-playlists", env={"SSL_CERT_FILE": certificate})
        trusted = keyreel("watch", "list.m3u8", "--allow-playlists", "--ca-file", certificate)
    assert '"type":"event"' in trusted.stdout


def test_rtsp_tries_again_after_a_hang_up_but_follows_no_redirect(keyreel):
    requests = []

    class Redirector(socketserver.StreamRequestHandler):
        def handle(self):
            requests.append(self.rfile.readline())
            while self.rfile.readline().strip():
                continue
            if len(requests) > 1:
                answer = f"RTSP/1.0 302 Moved\r\nCSeq: 1\r\nLocation: {url}2\r\n\r\n"
                self.wfile.write(answer.encode())

    with socketserver.TCPServer((HOST, 0), Redirector) as server:
        url = f"rtsp://{HOST}:{server.server_address[1]}/camera"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        hang_up, redirect = keyreel("watch", url, status=1).stderr.splitlines()
        server.shutdown()
    assert "trying again" in hang_up
    assert "redirects" in redirect
    assert len(requests) == 2


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["-", "--max-disk", "10"], "like 500M"),
        (["-", "--name", "../up"], "--name"),
        (["-", "-"], "twice"),
        (["-", "--max-clip", "1"], "--max-clip"),
        ([f"rtsp://ann:1/{SECRET}@{HOST}:1/"], "%2F"),
        ([f"rtsp://{HOST}:1/a?pw={SECRET}", f"rtsp://{HOST}:1/a?pw=2"], "--name"),
        ([f"ftp://ann:{SECRET}@{HOST}:1/"], "only rtsp"),
    ],
)
def test_wrong_options(keyreel, tmp_path, arguments, advice):
    errors = keyreel("watch", *arguments, status=2).stderr
    assert advice in errors
    assert SECRET not in errors
    assert list(tmp_path.iterdir()) == []


def test_rtsp_with_a_password_and_a_restart(keyreel, tmp_path):
    # Motion throughout and many key frames, so that nothing is long waited for.
    coding = (*H264, "-g", 5, "-c:a", "pcm_alaw", "-ar", 8000)
    video = film(tmp_path / "busy.mkv", *coding, seconds=3, visits=[(0, 3)], sound=True)
    port = free_port()
    address = f"{HOST}:{port}/gate"
    login = {"KEYREEL_URL_PASSWORD": SECRET}
    with ExitStack() as lasting:
        with serving(tmp_path, port, SECRET), publishing(video, port, "gate"):
            refused = keyreel("watch", f"rtsp://ann:not{SECRET}@{address}", status=1)
            watcher = lasting.enter_context(watching(keyreel, f"rtsp://ann@{address}", env=login))
            watcher.wait_for("motion")
        assert watcher.wait_for("event")["cut_short"]
        with serving(tmp_path, port, SECRET), publishing(video, port, "gate"):
            watcher.wait_for("motion", len(watcher.of("motion")) + 1)
            errors = watcher.end(signal.SIGTERM)
    assert "user name or password" in refused.stderr
    assert "disconnected" in [gap["cause"] for gap in watcher.of("gap")]
    assert len(watcher.of("event")) == len(watcher.of("motion"))
    for event in watcher.of("event"):
        assert probe(tmp_path / event["clip"])[0]["width"] == 320
    assert watcher.of("connected")[0]["sound"]
    output = refused.stdout + refused.stderr + errors + str(watcher.notices)
    assert "s3cr3t" not in output + str(files_in(tmp_path / "summaries"))
