"""A real RTSP server on loopback, and cameras for it. The tests of `watch` use it too."""

import json
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

HOST = "127.0.0.1"
START_SECONDS = 120


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def running(*command: str | Path) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def serving(folder: Path, port: int, password: str) -> Iterator[None]:
    """mediamtx, with RTSP over TCP and nothing else. Anyone may publish; only ann may read."""
    settings = dict.fromkeys(["rtmp", "hls", "webrtc", "srt", "api", "metrics", "playback"], False)
    users = [
        {"user": "any", "permissions": [{"action": "publish"}]},
        {"user": "ann", "pass": password, "permissions": [{"action": "read"}]},
    ]
    rtsp = {"rtspAddress": f"{HOST}:{port}", "rtspTransports": ["tcp"], "logLevel": "error"}
    file = folder / "mediamtx.yml"
    paths: dict[str, object] = {"all_others": {}}
    file.write_text(json.dumps({**settings, **rtsp, "authInternalUsers": users, "paths": paths}))
    with running("mediamtx", file) as server:
        deadline = time.monotonic() + START_SECONDS
        while True:
            with socket.socket() as probe:
                if probe.connect_ex((HOST, port)) == 0:
                    break
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("mediamtx did not start")
            time.sleep(0.02)
        yield


@contextmanager
def publishing(video: Path, port: int, path: str) -> Iterator[None]:
    """Plays `video` to the server in real time, over and over, without coding it again."""
    source = ("-re", "-stream_loop", "-1", "-i", video, "-c", "copy")
    target = ("-f", "rtsp", "-rtsp_transport", "tcp", f"rtsp://{HOST}:{port}/{path}")
    with running("ffmpeg", "-nostdin", "-v", "fatal", *source, *target):
        yield
