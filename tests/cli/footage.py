"""Footage drawn in NumPy, whose every frame is known, and an independent reading of any file."""

import json
import subprocess
import wave

import numpy as np
from PIL import Image, ImageFilter
from support import TIMEOUT, ffmpeg, mean_difference, read_image

WIDTH, HEIGHT = 320, 180
SAMPLE_RATE = 8000
H264 = ("-c:v", "libx264", "-preset", "veryfast")


def scenery(seed, width=WIDTH, height=HEIGHT):
    """A picture with colours of its own and detail at every scale."""
    random = np.random.default_rng(seed)
    picture = np.zeros((height, width, 3)) + random.uniform(70, 180, 3)
    for cell, strength, channels in ((70, 28, 3), (20, 22, 1), (6, 14, 1), (2, 6, 1)):
        for channel in range(channels):
            noise = random.normal(0, strength, (height // cell + 2, width // cell + 2))
            layer = Image.fromarray(noise.astype(np.float32)).resize((width, height), Image.BICUBIC)
            picture[..., channel :: 3 if channels == 3 else 1] += np.asarray(layer)[..., None]
    return picture.clip(0, 255).astype(np.uint8)


def pan(seed, count, speed=0.5):
    """`count` frames of one scenery, moving `speed` pixels a frame."""
    wide = scenery(seed, WIDTH + int(count * speed) + 1)
    return [wide[:, int(i * speed) :][:, :WIDTH] for i in range(count)]


def small(frames):
    return [frame[::2, ::2] for frame in frames]


def blurred(picture, radius=3):
    return np.asarray(Image.fromarray(picture).filter(ImageFilter.GaussianBlur(radius)))


def with_noise(frames, strength):
    random = np.random.default_rng(0)
    grains = random.normal(0, strength, (13, HEIGHT, WIDTH, 1)).round().astype(np.int16)
    picks = random.permuted(np.tile(np.arange(13), (len(frames) // 13 + 1, 1)), axis=1).ravel()
    return [
        (f + grains[i]).clip(0, 255).astype(np.uint8) for f, i in zip(frames, picks, strict=False)
    ]


def encode(path, frames, *options, rate=25):
    """Codes RGB frames. `options` replace the quick H.264 coding."""
    height, width, _ = frames[0].shape
    source = f"-f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {rate} -i -".split()
    # With more threads, a limit on the bit rate gives another file each time.
    coding = ["-pix_fmt", "yuv420p", "-threads", "1", *map(str, options or H264)]
    command = ["ffmpeg", "-v", "error", "-y", *source, *coding, path]
    subprocess.run(command, input=np.stack(frames).tobytes(), check=True, timeout=TIMEOUT)
    return path


def with_tone(video, target, loud):
    """A copy of `video` with a tone of the strength `loud(times)`."""
    times = (
        np.arange(round(float(probe(video, "format=duration")["format"]["duration"]) * SAMPLE_RATE))
        / SAMPLE_RATE
    )
    samples = 12000 * loud(times) * np.sin(2 * np.pi * 300 * times)
    sound = target.with_suffix(".wav")
    with wave.open(str(sound), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())
    ffmpeg("-i", video, "-i", sound, "-c:v", "copy", target)
    return target


def frames_of(summary):
    return [keyframe["frame"] for keyframe in summary["keyframes"]]


def stills_of(summary):
    return [
        read_image(summary["directory"] / keyframe["image"]) for keyframe in summary["keyframes"]
    ]


def probe(path, entries):
    command = ["ffprobe", "-v", "quiet", "-select_streams", "V:0", "-of", "json"]
    return json.loads(subprocess.check_output([*command, "-show_entries", entries, path]))


def frame_times(path):
    """By a full decode, from the first frame. NaN where the file gives none."""
    frames = probe(path, "frame=best_effort_timestamp_time")["frames"]
    times = np.array([float(frame.get("best_effort_timestamp_time", "nan")) for frame in frames])
    return times - times[0]


def reference_still(path, frame, shape):
    """One frame of a full decode by the ffmpeg program, upright, at the size of `shape`."""
    choose = f"select=eq(n\\,{frame}),scale={shape[1]}:{shape[0]}"
    raw = ffmpeg(
        *("-reinit_filter", 0, "-i", path, "-map", "0:V:0", "-vf", choose, "-frames:v", 1),
        *("-pix_fmt", "rgb24", "-f", "rawvideo", "-"),
    )
    return np.frombuffer(raw, np.uint8).reshape(shape)


def assert_exact_stills(summary, reference):
    """Each still is its frame of `reference`, a full decode. Needs stills in PNG."""
    for frame, still in zip(frames_of(summary), stills_of(summary), strict=True):
        assert mean_difference(still, reference[frame]) < 0.05, f"frame {frame}"
