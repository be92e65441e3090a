"""keyreel opens what the user named and nothing else. The servers here are on loopback."""

import os
import shutil
import threading

import pytest
from support import PASSWORD, ffmpeg, files_in


def test_a_url_gives_the_files_result_from_one_request(keyreel, server, clip):
    remote = keyreel.summary("keyframes", f"http://{server.host}/film.mp4")
    assert remote["keyframes"] == keyreel.summary("keyframes", clip)["keyframes"]
    assert server.requests == ["/film.mp4"]


def test_a_pipe_is_read(keyreel, tmp_path, clip):
    pipe = tmp_path / "pipe.mp4"
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_bytes, args=(clip.read_bytes(),), daemon=True).start()
    assert keyreel.summary("keyframes", pipe)["source"]["frames"] == 100


@pytest.mark.parametrize(
    ("login", "variable", "status"),
    [
        (f"ann:{PASSWORD}", "", 0),
        ("ann", PASSWORD, 0),
        (f"bob:{PASSWORD}", "", 1),
        ("bob", PASSWORD, 1),
    ],
)
def test_a_password_reaches_no_output(keyreel, tmp_path, server, login, variable, status):
    url = f"http://{login}@{server.host}/private/film.mp4"
    result = keyreel(
        "keyframes", url, "--json", env={"KEYREEL_URL_PASSWORD": variable}, status=status
    )
    assert server.host in result.stdout + result.stderr
    assert "s3cr3t" not in result.stdout + result.stderr + str(files_in(tmp_path))


def test_a_password_among_the_parameters_reaches_no_output(keyreel, tmp_path, server):
    path = "/film.mp4?user=ann&Password=s3cr3t&channel=2"
    summary = keyreel.summary("keyframes", f"http://{server.host}{path}")
    assert server.requests == [path]
    assert summary["source"]["path"].endswith("user=ann&Password=&channel=2")
    assert "s3cr3t" not in str(summary) + str(files_in(tmp_path))


def test_a_url_that_only_a_summary_names_is_not_fetched(keyreel, server):
    url = f"http://{server.host}/film.mp4"
    folder = keyreel.summary("keyframes", url)["directory"]
    server.requests.clear()
    for command in (["render"], ["render", "--allow-playlists"], ["export", "-f", "vtt"]):
        assert "source.path " in keyreel(*command, folder, status=1).stderr
    assert server.requests == []
    keyreel("render", folder, "--source", url)


@pytest.mark.parametrize(
    "rest", ["ann:1#s3cr3t@camera/", "ann:p@s3cr3t/x@camera", "camera/password=s3cr3t"]
)
def test_a_refused_scheme_shows_only_its_host(keyreel, rest):
    (line,) = keyreel("keyframes", f"rtsp://{rest}", status=1).stderr.splitlines()
    assert "rtsp://camera: only files and http(s)" in line


def test_a_redirect_is_followed_only_when_allowed(keyreel, server):
    url = f"http://{server.host}/moved/film.mp4"
    assert "redirect" in keyreel("keyframes", url, status=1).stderr
    assert server.requests == ["/moved/film.mp4"]
    keyreel("keyframes", url, "--allow-playlists")


LISTS = {
    "concat": "ffconcat version 1.0\nfile '{}'\n",
    "hls": "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n{}\n#EXT-X-ENDLIST\n",
}


@pytest.mark.parametrize("kind", LISTS)
@pytest.mark.parametrize("name", ["list.mp4", "list.m3u8"])
def test_a_playlist_opens_nothing(keyreel, tmp_path, server, clip, kind, name):
    shutil.copy(clip, tmp_path / "private.mp4")
    for entry in ("private.mp4", f"http://{server.host}/film.mp4"):
        (tmp_path / name).write_text(LISTS[kind].format(entry))
        assert "playlist" in keyreel("keyframes", name, status=1).stderr
    assert server.requests == []


@pytest.mark.parametrize(("kind", "name"), [("concat", "list.txt"), ("hls", "list.m3u8")])
def test_a_playlist_is_read_when_allowed(keyreel, tmp_path, clip, kind, name):
    ffmpeg("-i", clip, "-c", "copy", tmp_path / "part.ts")
    (tmp_path / name).write_text(LISTS[kind].format("part.ts"))
    summary = keyreel.summary("keyframes", name, "--allow-playlists", "-n", 4)
    assert (summary["source"]["frames"], len(summary["keyframes"])) == (100, 4)


def test_a_name_that_looks_like_a_protocol_is_a_file(keyreel, tmp_path, clip):
    shutil.copy(clip, tmp_path / "a.mp4")
    assert "No such file" in keyreel("keyframes", "concat:a.mp4", status=1).stderr
