"""Stand-ins for cameras, all on loopback, and a running `keyreel watch` to point at them."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support import TIMEOUT, ffmpeg, wait_until

SECRET = "s3cr3t!w0rd"
H264 = ("-c:v", "libx264", "-preset", "veryfast", "-g", 25, "-sc_threshold", 0)


def film(path, *options, seconds, visits, size=(320, 180), sound=False):
    """A still scene at 25 fps, which a yellow box crosses during each (start, end) of `visits`."""
    width, height = size
    x = "+".join(f"between(t,{a},{b})*(W+(t-{a})/{b - a}*(W-w))" for a, b in visits) or 0
    graph = (
        f"color=0x406080:{width}x{height}:r=25,drawgrid=w=40:h=40:c=0x305070[scene];"
        f"color=yellow:{width // 8}x{height // 4}:r=25[box];[scene][box]overlay=x='{x}-W':y=H/2,"
        "format=yuv420p"
    )
    graph += ";sine=sample_rate=16000" if sound else ""
    source = ("-filter_complex_threads", 1, "-filter_complex", graph, "-t", seconds)
    ffmpeg(*source, "-threads", 1, *(options or H264), path)
    return path


class Watcher:
    """`keyreel watch`, whose lines gather in `notices` while it runs."""

    def __init__(self, process):
        self.process = process
        self.notices = []
        self.reader = None

    def listen(self, output):
        def gather():
            with output:
                for line in output:
                    self.notices.append(json.loads(line))

        self.reader = threading.Thread(target=gather)
        self.reader.start()

    def of(self, kind):
        return [notice for notice in self.notices if notice["type"] == kind]

    def wait_for(self, kind, count=1):
        wait_until(lambda: len(self.of(kind)) >= count or not self.reader.is_alive())
        assert len(self.of(kind)) >= count, (self.notices, self.process.stderr.read())
        return self.of(kind)[count - 1]

    def end(self, signal=None, status=0):
        """Waits for it to exit, and returns its standard error."""
        if signal:
            self.process.send_signal(signal)
        self.process.wait(TIMEOUT)
        self.reader.join()
        errors = self.process.stderr.read()
        assert status in (None, self.process.returncode), errors
        return errors


@contextmanager
def watching(keyreel, *arguments, **options):
    with keyreel.start("watch", *arguments, **options) as process:
        watcher = Watcher(process)
        if process.stdout:
            watcher.listen(process.stdout)
        try:
            yield watcher
        finally:
            process.kill()
            if watcher.reader:
                watcher.reader.join()


@contextmanager
def web_camera(serve, tls=None):
    """An HTTP server on which `serve(request)` answers. `request.hang()` lasts until the end."""
    ended = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            http.requests.append(self.path)
            try:
                serve(self)
            except ConnectionError:
                return

        def answer(self, body=b"", status=200, **headers):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            self.wfile.write(body)

        def hang(self):
            ended.wait(TIMEOUT)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        http.socket.listen(64)  # A client that finds the queue full waits for a second.
        if tls:
            http.socket = tls.wrap_socket(http.socket, server_side=True)
        http.requests = []
        http.host = f"127.0.0.1:{http.server_port}"
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield http
        finally:
            ended.set()
            http.shutdown()
