"""The fusion method: learning from sound, lengths, options, the grid and its cache."""

import json
import shutil

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from studies import evaluate
from support import Keyreel, ffmpeg

HANDCRAFTED = ("--method", "fusion", "--features", "handcrafted", "--object-rate", 0)
CLASSIFIERS = ("naive-bayes", "knn", "logistic", "tree", "balanced-forest", "xgboost")
STARTS = {"a.mkv": 1, "b.mkv": 12, "c.mkv": 7}
WANTED = 6  # Seconds, of 20.


def make_tone_clip(path, high, seconds=20):
    """One still picture, and a tone that is as loud but higher where `high`, of t, holds."""
    tone = f"aevalsrc='0.5*sin(2*PI*t*if({high},1500,300))+0.02*random(0)':s=16000:d={seconds}"
    picture = f"smptebars=size=64x48:rate=2:duration={seconds}"
    coding = ("-c:v", "libx264", "-preset", "ultrafast", "-c:a", "pcm_s16le")
    ffmpeg("-f", "lavfi", "-i", picture, "-f", "lavfi", "-i", tone, *coding, path)
    return path


def write_tone_labels(folder, starts):
    rows = "".join(f"{name},{start},{start + WANTED}\n" for name, start in starts.items())
    (folder / "labels.csv").write_text("video,start,end\n" + rows)


@pytest.fixture(scope="module")
def tones(tmp_path_factory):
    """Videos of the same picture, whose labels mark their high tone."""
    folder = tmp_path_factory.mktemp("tones")
    for name, start in STARTS.items():
        make_tone_clip(folder / name, f"between(t,{start},{start + WANTED})")
    write_tone_labels(folder, STARTS)
    return folder


@pytest.fixture(scope="module")
def model(tones, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    run = Keyreel(folder)("train", "--dataset", tones, *HANDCRAFTED, "-o", "tones.model")
    assert run.stdout.startswith("balanced-forest trained on 60 rows")
    return folder / "tones.model"


def clips_of(summary):
    return [(clip["start"], clip["end"]) for clip in summary["skim"]["clips"]]


def test_every_classifier_learns_from_sound_alone(keyreel, tones):
    rows = evaluate(keyreel, tones, *HANDCRAFTED, "--learner", *CLASSIFIERS, protocol="seconds")
    for learner in CLASSIFIERS:
        assert rows[f"fusion handcrafted {learner}"]["f"] > 0.9, learner
    assert rows["random"]["f"] < 0.6


def test_a_model_gives_its_own_length_or_fills_a_budget(keyreel, model, tmp_path):
    # Smoothing closes the gap at 7 s, and drops the blip at 16 s.
    video = make_tone_clip(tmp_path / "new.mkv", "between(t,3,7)+between(t,8,12)+between(t,16,17)")
    own = keyreel.summary(video, "--model", model, "--length", "auto")
    assert own["method"] == "fusion"
    assert clips_of(own) == [(3, 12)]
    assert all(3 <= keyframe["time"] < 12 for keyframe in own["keyframes"])

    budget = keyreel.summary("skim", video, "--model", model, *HANDCRAFTED, "--length", "15%")
    assert budget["skim"]["duration"] == pytest.approx(3, abs=0.5)
    assert all(3 <= start < end <= 12 for start, end in clips_of(budget))


def test_the_fusion_set_is_the_sets_side_by_side(keyreel, tones, tmp_path):
    def measure(*options):
        keyreel("features", tones / "a.mkv", "--to", 4, *options, "-o", "f.npy", "--overwrite")
        return np.load(tmp_path / "f.npy")

    audio, visual = measure("--set", "audio"), measure("--set", "visual", "--object-rate", 0)
    fused = measure("--set", "fusion", *HANDCRAFTED[2:])
    assert np.array_equal(fused, np.hstack([audio, visual[:, -88:]]))


def test_augmentation_is_an_axis_of_the_grid(keyreel, tones, tmp_path):
    # The other set has one video, which takes the low tone for the wanted one, at such length that
    # it outweighs the rest.
    other = tmp_path / "other"
    other.mkdir()
    make_tone_clip(other / "d.mkv", "gte(t,60)", seconds=120)
    (other / "labels.csv").write_text("video,start,end\nd.mkv,0,60\n")
    grid = (*HANDCRAFTED, "--learner", "naive-bayes", "--augment", other)
    rows = evaluate(keyreel, tones, *grid, "--augmented", "no,yes")
    name = "fusion handcrafted naive-bayes"
    plain, augmented = rows[name], rows[f"{name} augmented"]
    assert (plain["augmented"], augmented["augmented"]) == (False, True)
    assert plain["tau"] > 0.9 > 0 > augmented["tau"]
    assert evaluate(keyreel, tones, *grid)[name]["tau"] == augmented["tau"]


def test_each_set_is_measured_once_and_serves_all_that_join_it(keyreel, tmp_path):
    data = tmp_path / "silent"
    data.mkdir()
    # Two pictures, each repeated without loss, so that the network runs on just two.
    source = "color=red:size=64x48:rate=2:duration=4,negate=enable='gte(t,2)'"
    ffmpeg("-f", "lavfi", "-i", source, "-c:v", "libx264", "-qp", 0, data / "a.mkv")
    (data / "labels.csv").write_text("video,start,end\na.mkv,2,4\n")
    cache = tmp_path / "cache"

    def run(*options):
        options = ("--dataset", data, "--cache", cache, "--protocol", "rank", "--json", *options)
        done = keyreel("evaluate", *options)
        assert done.stderr.count("a.mkv: no sound") == 1
        kept = {file.suffix.split("-")[0]: file.stat().st_ino for file in cache.iterdir()}
        return {row["name"]: row["tau"] for row in json.loads(done.stdout)["rows"]}, kept

    first, kept = run(*HANDCRAFTED)
    assert kept.keys() == {".audio", ".visual"}
    rows, more = run(*HANDCRAFTED, "--features", "deep,both,context")
    assert more.keys() - kept.keys() == {".cues", ".deep"}
    assert kept.items() <= more.items()
    assert rows.keys() - first.keys() == {"fusion deep", "fusion both", "fusion context"}
    assert first.items() <= rows.items()

    context = ("--method", "fusion", "--features", "context", "--cache", cache)
    assert "ranker" in keyreel("train", "--dataset", data, *context, "-o", "model").stdout
    assert len(list(cache.iterdir())) == 4
    summary = keyreel.summary("skim", data / "a.mkv", "--model", "model", "--length", 2)
    assert clips_of(summary) == [(2, 4)]

    # Another folder of weights is not served from the cache, and its fault is told once.
    (tmp_path / "empty").mkdir()
    failed = keyreel("evaluate", "--dataset", data, *context, "--weights", "empty", status=1)
    assert failed.stderr.count("not in empty") == 1
    assert "none of its videos" not in failed.stderr


def test_options_for_one_method_leave_another_alone_and_a_warning_is_told_once(keyreel, tmp_path):
    data = tmp_path / "silent"
    data.mkdir()
    for name in ("a.mkv", "b.mkv"):
        ffmpeg("-f", "lavfi", "-i", "smptebars=s=64x48:r=2:d=4", "-c:v", "ffvhuff", data / name)
    (data / "labels.csv").write_text("video,start,end\na.mkv,1,3\nb.mkv,1,3\n")
    run = keyreel("evaluate", "--dataset", "silent", *HANDCRAFTED)
    assert run.stderr.count("no sound") == 1
    assert "silent/a.mkv, b.mkv: no sound" in run.stderr

    weights = tmp_path / "weights/timm/resnet18.a1_in1k/model.safetensors"
    weights.parent.mkdir(parents=True)
    weights.symlink_to(hf_hub_download("timm/resnet18.a1_in1k", weights.name))
    both = ("--method", "auto,fusion", "--features", "deep", "--weights", "weights")
    assert evaluate(keyreel, data, *both, "--cache", "new").keys() >= {"auto", "fusion deep"}


def test_a_stored_model_scores_as_it_did_in_its_fold(keyreel, tones, tmp_path):
    two = shutil.copytree(tones, tmp_path / "two", ignore=shutil.ignore_patterns("c.mkv"))
    write_tone_labels(two, {name: STARTS[name] for name in ("a.mkv", "b.mkv")})
    recipe = (*HANDCRAFTED, "--learner", "logistic")
    keyreel("train", "--dataset", two, *recipe, "-o", "model")
    split = {"train_keys": ["a.mkv", "b.mkv"], "test_keys": ["c.mkv"]}
    (tmp_path / "splits.json").write_text(json.dumps([split]))
    rows = evaluate(keyreel, tones, *recipe, "--splits", "splits.json", "--model", "model")
    assert rows["model"]["tau"] == rows["fusion handcrafted logistic"]["tau"] > 0.5


def test_options_that_contradict_a_model_are_refused(keyreel, model, tones):
    run = keyreel("skim", tones / "a.mkv", "--model", model, "--weights", ".", status=2)
    assert "for deep features and objects" in run.stderr
    run = keyreel("skim", "none.mp4", "--model", model, "--features", "deep", status=2)
    assert "learned with --features handcrafted --object-rate 0" in run.stderr


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("skim v --method fusion --features deep --object-rate 1", "for visual features"),
        ("skim v --device cuda", "for methods fusion and multiview"),
        ("keyframes v --method auto --weights .", "for methods fusion and multiview"),
        ("features v -o f.csv --features both", "for --set fusion"),
        ("features v -o f.csv --set visual --backbone resnet18", "for --set deep or fusion"),
        ("features v -o f.csv --set audio --weights .", "for deep features and objects"),
        ("train --dataset . -o m --features both", "for --method fusion"),
        ("train --dataset . -o m --method fusion --reencode", "for method coding"),
        ("evaluate --dataset . --object-rate 5", "for --method fusion"),
        ("evaluate --dataset . --method fusion --features handcrafted --backbone vgg19", "deep"),
        ("evaluate --dataset . --method multiview --learner knn", "takes no --learner"),
        ("evaluate --dataset . --nested", "need a --learner"),
        ("evaluate --dataset . --learner knn --augmented no", "--augment"),
    ],
)
def test_options_without_a_use_are_refused(keyreel, command, advice):
    assert advice in keyreel(*command.split(), status=2).stderr
