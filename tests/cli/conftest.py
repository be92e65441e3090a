"""Fixtures for tests that drive the program. Plain helpers are in support.py."""

import base64
import os
import signal
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from support import PASSWORD, Keyreel, make_clip


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    """Keeps the features of test videos out of the user's cache. Pretrained weights stay there."""
    with pytest.MonkeyPatch.context() as patch:
        cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
        patch.setenv("HF_HOME", os.environ.get("HF_HOME", str(cache / "huggingface")))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def _heed_ctrl_c():
    """A shell's background job ignores SIGINT, and the program would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def keyreel(tmp_path):
    """Runs the program in the test's own folder: keyreel("shots", clip, status=0)."""
    return Keyreel(tmp_path)


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """trip.mp4: four unlike shots of one second at 25 fps, 320x180. Copy it to change it."""
    return make_clip(tmp_path_factory.mktemp("clip") / "trip.mp4")


@pytest.fixture(scope="session")
def corpus():
    """The folder of real videos."""
    folder = os.environ.get("KEYREEL_CORPUS")
    if not folder:
        pytest.skip("KEYREEL_CORPUS is not set")
    return Path(folder)


@pytest.fixture
def server(clip):
    """Serves the clip at any path: /private/ asks for ann's password, and /moved/ redirects."""
    login = "Basic " + base64.b64encode(f"ann:{PASSWORD}".encode()).decode()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            http.requests.append(self.path)
            status, body = 200, clip.read_bytes()
            if self.path.startswith("/moved/"):
                status, body = 302, b""
            elif self.path.startswith("/private/") and self.headers["Authorization"] != login:
                status, body = 401, b""
            self.send_response(status)
            if status == 302:
                self.send_header("Location", "/elsewhere.mp4")
            self.send_header("WWW-Authenticate", 'Basic realm="films"')
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        http.requests = []
        http.host = f"127.0.0.1:{http.server_port}"
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield http
        http.shutdown()
