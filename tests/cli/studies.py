"""Small labelled data sets, and reading what evaluate prints."""

import json

import h5py
import numpy as np
from support import ffmpeg

FRAMES_PER_PICK = 15


def write_stored_set(path, *, videos=6, picks=80, columns=4, shuffled=False, seed=0):
    """An HDF5 feature file whose one person chooses the picks with a high first column.

    With `shuffled`, the labels of each video are in random order and so can only be memorised.
    """
    random = np.random.default_rng(seed)
    with h5py.File(path, "w") as file:
        for number in range(1, videos + 1):
            features = random.normal(size=(picks, columns)).astype(np.float32)
            chosen = features[:, 0] > 0.3
            if shuffled:
                chosen = random.permutation(chosen)
            starts = np.arange(picks) * FRAMES_PER_PICK
            video = file.create_group(f"video_{number}")
            video["features"] = features
            video["picks"] = starts
            video["n_frames"] = picks * FRAMES_PER_PICK
            video["change_points"] = np.stack([starts, starts + FRAMES_PER_PICK - 1], axis=1)
            video["user_summary"] = np.repeat(chosen, FRAMES_PER_PICK)[None].astype(np.float32)
    return path


def make_burst_clip(path, start, *coding):
    """Twelve seconds of one still picture, which scrolls for the three from `start`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    picture = "testsrc2=size=480x72:rate=10,trim=end_frame=1,loop=119:1,setpts=N/10/TB"
    scroll = f"crop=128:72:x='100*clip(t-{start},0,3)':y=0"
    coding = coding or ("-c:v", "libx264", "-preset", "veryfast")
    ffmpeg("-filter_complex", f"{picture},{scroll}", "-r", 10, *coding, f"file:{path}")
    return path


def write_burst_labels(folder, starts):
    """labels.csv, which marks the burst that `starts` gives for each file name."""
    rows = [f"{name},me,{start},{start + 3}\n" for name, start in starts.items()]
    (folder / "labels.csv").write_text("video,user,start,end\n" + "".join(rows))


def evaluate(keyreel, dataset, *options, protocol="rank", **process):
    """The rows of one protocol, by name."""
    run = keyreel(
        "evaluate", "--dataset", dataset, "--protocol", protocol, "--json", *options, **process
    )
    return {row["name"]: row for row in json.loads(run.stdout)["rows"]}
