"""Getting pretrained weights, from a hub on loopback."""

import hashlib
import random
import signal
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from support import wait_until

REPOSITORY = "timm/vgg19.tv_in1k"  # Its file is not pinned, so the hub may serve any bytes.
COMMIT = "c0" * 20
BYTES = random.Random(1).randbytes(100_000)
SHA256 = hashlib.sha256(BYTES).hexdigest()
PIECE = 30_000
NO_WEIGHTS = "not a safetensors file"  # What a run that has got BYTES ends with.


class HubHandler(BaseHTTPRequestHandler):
    """Like the real hub, it tells a file's hash in a redirect to the file."""

    def do_HEAD(self):
        hub = self.server
        stored = self.path == "/stored"
        self.send_response(hub.status or (200 if stored else 302))
        self.send_header("ETag", '"something else"')
        if not stored:
            self.send_header("Location", "/stored")
            self.send_header("X-Repo-Commit", hub.commit)
            self.send_header("X-Linked-ETag", f'"{SHA256}"')
        self.send_header("Content-Length", "0")
        self.end_headers()

    def do_GET(self):
        hub = self.server
        if self.path != "/stored":
            self.do_HEAD()
            return
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if hub.resumes else 0
        hub.starts.append(start)
        rest = hub.body[start:]
        self.send_response(416 if not rest else 206 if start else 200)
        if start and rest:
            self.send_header("Content-Range", f"bytes {start}-{len(hub.body) - 1}/{len(hub.body)}")
        self.send_header("Content-Length", str(len(rest)))
        self.end_headers()
        self.wfile.write(rest[: hub.piece])
        hub.may_close.wait()

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), HubHandler) as http:
        http.body, http.commit, http.status = BYTES, COMMIT, None
        http.piece, http.resumes, http.starts = None, True, []
        http.may_close = threading.Event()
        http.may_close.set()
        http.cache = tmp_path / "home/hub"
        http.blob = http.cache / "models--timm--vgg19.tv_in1k/blobs" / SHA256
        http.part = http.blob.with_suffix(".part")
        monkeypatch.setenv("HF_ENDPOINT", f"http://ann:s3cr3t@127.0.0.1:{http.server_port}/")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
        monkeypatch.delenv("HF_HUB_CACHE", raising=False)
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield http
        http.may_close.set()
        http.shutdown()


def deep(clip, backbone="vgg19"):
    return ["features", clip, "--set", "deep", "--backbone", backbone, "-o", "deep.npy"]


def fetch(keyreel, clip, *options, **more):
    """The error: of the download, or else that BYTES are no weights."""
    return keyreel(*deep(clip), *options, status=1, **more).stderr


def test_a_download_goes_on_through_breaks_and_serves_the_hubs_own_client(keyreel, clip, hub):
    hub.piece = PIECE
    assert NO_WEIGHTS in fetch(keyreel, clip)
    assert hub.starts == [0, PIECE, 2 * PIECE, 3 * PIECE]
    cached = try_to_load_from_cache(REPOSITORY, "model.safetensors", hub.cache)
    assert Path(cached).read_bytes() == BYTES
    assert NO_WEIGHTS in fetch(keyreel, clip, env={"HF_HUB_OFFLINE": "1"})
    assert len(hub.starts) == 4


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_download_resumes(keyreel, clip, hub, stop):
    hub.piece = PIECE
    hub.may_close.clear()
    with keyreel.start(*deep(clip)) as process:
        wait_until(lambda: hub.part.exists() and hub.part.stat().st_size == PIECE)
        process.send_signal(stop)
    assert not hub.blob.exists()
    hub.piece = None
    hub.may_close.set()
    fetch(keyreel, clip)
    assert hub.starts == [0, PIECE]
    assert hub.blob.read_bytes() == BYTES


@pytest.mark.parametrize(
    ("left", "resumes"),
    [(b"wrong", True), (BYTES + b"more", True), (BYTES[:PIECE], False)],
    ids=["wrong", "too long", "no ranges"],
)
def test_a_part_that_cannot_be_continued_is_begun_again(keyreel, clip, hub, left, resumes):
    hub.part.parent.mkdir(parents=True)
    hub.part.write_bytes(left)
    hub.resumes = resumes
    fetch(keyreel, clip)
    assert hub.blob.read_bytes() == BYTES


def test_runs_at_once_share_one_download(keyreel, clip, hub):
    processes = [keyreel.start(*deep(clip)) for _ in range(3)]
    assert all(NO_WEIGHTS in process.communicate()[1] for process in processes)
    assert hub.starts == [0]
    assert list(hub.blob.parent.iterdir()) == [hub.blob]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"body": BYTES[:-1] + b"!"}, "wrong SHA-256"),
        ({"status": 403}, "status 403"),
        ({"commit": "../../escaped"}, "does not say"),
    ],
)
def test_a_failure_names_its_cause_and_a_way_out(keyreel, clip, hub, fault, cause):
    vars(hub).update(fault)
    message = fetch(keyreel, clip)
    assert cause in message
    assert f"--weights DIR, keyreel reads DIR/{REPOSITORY}/model.safetensors" in message
    assert "s3cr3t" not in message
    assert not hub.blob.exists()


def test_a_pinned_file_must_have_the_pinned_hash(keyreel, clip, hub):
    assert "wrong SHA-256" in keyreel(*deep(clip, "resnet18"), status=1).stderr


def test_offline_or_with_a_folder_the_hub_is_left_alone(keyreel, clip, hub):
    assert "HF_HUB_OFFLINE forbids" in fetch(keyreel, clip, env={"HF_HUB_OFFLINE": "True"})
    assert "are not in mine" in fetch(keyreel, clip, "--weights", "mine")
    assert hub.starts == []


def test_deleting_the_file_that_a_refusal_names_has_it_fetched_again(keyreel, clip, hub):
    fetch(keyreel, clip)
    assert f"{hub.blob}: {NO_WEIGHTS}; delete that file" in fetch(keyreel, clip)
    hub.blob.unlink()
    fetch(keyreel, clip)
    assert hub.starts == [0, 0]


def test_weights_that_the_hubs_client_fetched_are_used_while_they_are_whole(
    keyreel, clip, tmp_path
):
    blob = Path(hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors")).resolve()
    one_frame = (*deep(clip, "resnet18"), "--to", 0.5, "--overwrite")
    keyreel(*one_frame, env={"HF_HUB_OFFLINE": "1"})

    changed = bytearray(blob.read_bytes())
    changed[-1000] ^= 1
    copy = tmp_path / "cache/models--timm--resnet18.a1_in1k/blobs" / blob.name
    copy.parent.mkdir(parents=True)
    copy.write_bytes(changed)
    run = keyreel(*one_frame, env={"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": "cache"}, status=1)
    copy.unlink()  # pytest would keep its 47 MB.
    assert "damaged: its bytes have changed; delete that file" in run.stderr
