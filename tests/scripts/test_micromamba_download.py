import hashlib
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest


class Release(BaseHTTPRequestHandler):
    """Redirects to the asset, as GitHub does."""

    def do_GET(self):
        if re.fullmatch(r"/[\d.-]+/micromamba-linux-(64|aarch64)", self.path):
            self.send_response(302)
            self.send_header("Location", "/asset")
            self.end_headers()
        elif self.path == "/asset" and self.server.asset:
            self.server.downloads += 1
            self.send_response(200)
            self.end_headers()
            self.wfile.write(self.server.asset)
        else:
            self.send_error(404)


@pytest.fixture
def server(bare_machine):
    """Serves a fake micromamba, whose checksum the checkout pins."""
    with HTTPServer(("127.0.0.1", 0), Release) as server:
        server.asset = bare_machine.fake_program.encode()
        server.downloads = 0
        pins = bare_machine.checkout / "scripts/micromamba.sha256"
        checksum = hashlib.sha256(server.asset).hexdigest()
        pins.write_text(re.sub("[0-9a-f]{64}", checksum, pins.read_text()))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def run(machine, server):
    return machine.run(KEYREEL_MICROMAMBA_RELEASES=f"http://127.0.0.1:{server.server_port}")


@pytest.mark.parametrize("downloader", ["curl", "wget"])
def test_downloads_micromamba_once_where_there_is_no_installer(bare_machine, server, downloader):
    (bare_machine.bin / "curl").unlink()
    bare_machine.install(downloader)
    assert run(bare_machine, server).returncode == 0
    (bare_machine.checkout / ".env/.installed").unlink()
    assert run(bare_machine, server).returncode == 0
    assert len(bare_machine.calls("micromamba")) == 2
    assert server.downloads == 1


def test_a_download_with_the_wrong_checksum_is_neither_run_nor_kept(bare_machine, server):
    server.asset += b"# altered\n"
    result = run(bare_machine, server)
    assert result.returncode == 1
    assert "wrong checksum" in result.stderr
    assert not bare_machine.calls("micromamba")
    assert not list(bare_machine.checkout.glob(".cache/micromamba*"))


def test_a_failed_download_says_what_to_do(bare_machine, server):
    server.asset = None
    result = run(bare_machine, server)
    assert result.returncode == 1
    assert "install micromamba, mamba or conda" in result.stderr
