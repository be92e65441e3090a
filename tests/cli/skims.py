"""Sources whose frames and sound tell their own time, and an independent reading of a skim."""

import json
import subprocess

import numpy as np
from support import TIMEOUT, ffmpeg

RATE = 16000
BITS = 10


def counter(seconds, rate=25, size="160x96", first=0):
    """Input options for frames that show their number, from `first` on, as bars."""
    bit = f"mod(floor((N+{first})/pow(2,X)),2)"
    graph = f"color=s={BITS}x2:r={rate}:d={seconds},format=gray,geq='40+170*{bit}'"
    return "-f", "lavfi", "-i", f"{graph},scale=s={size}:flags=neighbor,setsar=1,format=yuv420p"


def sound(formula, seconds, rate=RATE):
    """Input options for sound as a function of t; "|" parts the channels."""
    return "-f", "lavfi", "-i", f"aevalsrc='{formula}':s={rate}:d={seconds}"


def sweep(seconds, rate=RATE, start=0):
    """Input options for a rising, wavering tone, of which no stretch is like another."""
    return sound(
        "0.4*sin(2*PI*T*(300+10*T)+20*sin(44*T))".replace("T", f"(t+{start})"), seconds, rate
    )


def sweep_at(times):
    return np.sin(2 * np.pi * times * (300 + 10 * times) + 20 * np.sin(44 * times))


def render(keyreel, sources, clips, status=0, process=None, threads=2, **skim):
    """Renders clips, given in seconds. Returns the skim's file, or for a failure the message."""
    sources = sources if isinstance(sources, list) else [sources]
    join = ["--join"] if len(sources) > 1 else []
    summary = keyreel.summary("shots", *sources, *join, "--to", 0.001, "--overwrite", status=None)
    summary["skim"] = {"clips": [{"start": a, "end": b} for a, b in clips], **skim}
    folder = summary["directory"]
    edited = {key: summary[key] for key in ("schema", "source", "skim")}
    (folder / "summary.json").write_text(json.dumps(edited))
    options = ("--json", "--overwrite", "--threads", threads)
    result = keyreel("render", folder, *options, status=status, **(process or {}))
    return folder / json.loads(result.stdout)["skim"]["file"] if result.stdout else result.stderr


def clips_of(summary):
    return [(clip["start"], clip["end"]) for clip in summary["skim"]["clips"]]


def share_within(summary, stretches):
    """Of the skim's length."""
    overlaps = [min(b, d) - max(a, c) for a, b in clips_of(summary) for c, d in stretches]
    return sum(max(overlap, 0) for overlap in overlaps) / summary["skim"]["duration"]


def inspect(path, *options):
    command = ["ffprobe", "-v", "error", "-of", "json", *options, path]
    return json.loads(subprocess.check_output(command, timeout=TIMEOUT))


def streams(path):
    return inspect(path, "-show_streams")["streams"]


def packet_times(path, stream="v"):
    """In seconds, ascending."""
    packets = inspect(path, "-select_streams", stream, "-show_entries", "packet=pts_time")
    return np.sort([float(packet["pts_time"]) for packet in packets["packets"]])


def read_bars(path, count=BITS):
    """The brightness of each frame in `count` columns."""
    shrink = ("-vf", f"scale={count}:1:flags=area", "-pix_fmt", "gray")
    raw = ffmpeg("-i", path, "-fps_mode", "passthrough", *shrink, "-f", "rawvideo", "-")
    return np.frombuffer(raw, np.uint8).reshape(-1, count)


def read_numbers(path):
    return ((read_bars(path) > 128) @ (1 << np.arange(BITS))).tolist()


def read_sound(path, rate=RATE):
    """The first channel, from time zero."""
    mix = f"pan=mono|c0=c0,aresample={rate}:first_pts=0"
    return np.frombuffer(ffmpeg("-i", path, "-af", mix, "-f", "f32le", "-"), np.float32)


def checksums(path, *options):
    """Of each decoded frame, or of what `options` select."""
    options = options or ("-map", "v", "-fps_mode", "passthrough")
    lines = ffmpeg("-i", path, *options, "-f", "framemd5", "-").decode().splitlines()
    return [line.split(",")[5].strip() for line in lines if not line.startswith("#")]


def frames_in(clips, rate=25):
    return [n for start, end in clips for n in range(round(start * rate), round(end * rate))]


def lag(heard, start, source_start, seconds=0.25):
    """By how many samples the sweep at `start` in `heard` is later than that at `source_start`."""
    first, count, reach = round(start * RATE), round(seconds * RATE), RATE // 20
    wanted = sweep_at(source_start + np.arange(-reach, count + reach) / RATE)
    part = heard[first : first + count]
    likeness = np.correlate(wanted, part) / np.sqrt(part @ part * count / 2)
    assert likeness.max() > 0.95, f"no sweep at {start} s"
    return reach - int(likeness.argmax())


def lags(path, clips, only=None):
    """For each clip of a skim of the sweep, or `only` some, shortly after its start."""
    heard = read_sound(path)
    starts = np.cumsum([0, *(end - start for start, end in clips)])
    numbers = only or range(len(clips))
    return np.array([lag(heard, starts[n] + 0.1, clips[n][0] + 0.1) for n in numbers])
