"""Choosing a setting of the grid within each fold's training videos."""

import json
import shutil

import h5py
import numpy as np
import pytest
from studies import evaluate, write_stored_set

GRID = (
    *("--learner", "naive-bayes,knn,logistic,tree"),
    *("--subsampler", "none,pca", "--stepwise", "no,yes"),
)


def cells_of(rows):
    return {name: row["tau"] for name, row in rows.items() if "learner" in row}


def test_on_shuffled_labels_the_best_cell_flatters_and_the_nested_choice_does_not(
    keyreel, tmp_path
):
    # Over 12 sets of 200 picks, chance has a standard error of 0.017.
    best, nested = [], []
    for seed in range(12):
        data = write_stored_set(tmp_path / "set.h5", videos=5, picks=40, shuffled=True, seed=seed)
        rows = evaluate(keyreel, data, *GRID, "--nested", "--threads", 1)
        best.append(max(cells_of(rows).values()))
        nested.append(rows["nested"]["tau"])
    assert np.mean(best) > 0.05 > abs(np.mean(nested))


@pytest.mark.parametrize("splits", [1, 3])
def test_a_folds_own_labels_have_no_say_in_its_choice(keyreel, tmp_path, splits):
    # One split gets inner folds dealt, and three share theirs. The first tests videos 1 and 2, of
    # which the training side and the augmenting set have copies.
    names = [f"video_{number}" for number in range(1, 10)]
    tests = [names[:2], names[2:5], names[5:]][:splits]
    folds = [{"train_keys": sorted({*names} - {*test}), "test_keys": test} for test in tests]
    (tmp_path / "splits.json").write_text(json.dumps(folds))
    data = write_stored_set(tmp_path / "set.h5", videos=8, picks=40, shuffled=True)
    with h5py.File(data, "r+") as file:
        file.copy("video_1", "video_9")

    choices, best_cells = set(), set()
    for seed in range(4):
        with h5py.File(data, "r+") as file:
            for name in ("video_1", "video_2", "video_9"):
                labels = file[name]["user_summary"]
                labels[...] = np.roll(labels, 105 * seed)
        copy = shutil.copy(data, tmp_path / "copy.h5")
        rows = evaluate(keyreel, data, *GRID, "--nested", "--splits=splits.json", "--augment", copy)
        choices.add(rows["nested"]["chosen"][0])
        cells = cells_of(rows)
        best_cells.add(max(cells, key=cells.get))
    assert len(choices) == 1 < len(best_cells)


def test_the_nested_row_is_of_the_setting_that_learns_and_says_so(keyreel, tmp_path):
    data = write_stored_set(tmp_path / "set.h5")
    grid = ("--learner", "logistic", "--subsampler", "cosine,none", "--folds", 3, "--nested")
    rows = evaluate(keyreel, data, *grid, protocol="seconds")
    nested = rows["nested"]
    assert nested["chosen"] == ["stored logistic"] * 3
    assert nested["f"] == pytest.approx(rows["stored logistic"]["f"])
    assert nested["f"] > rows["stored logistic cosine"]["f"] + 0.2
    assert nested["f_se"] == pytest.approx(nested["f_sd"] / 6**0.5)

    text = keyreel("evaluate", "--dataset", data, *grid, "--protocol", "seconds").stdout
    row, *folds = (line.split() for line in text.splitlines()[-4:])
    assert row[4:6] == [f"{nested['f_se']:.3f}", f"{nested['pooled_f']:.3f}"]
    assert folds[2] == ["fold", "3:", "stored", "logistic"]


def test_too_few_videos_for_inner_folds_are_refused(keyreel, tmp_path):
    data = write_stored_set(tmp_path / "set.h5", videos=2)
    run = keyreel("evaluate", "--dataset", data, "--learner", "knn", "--nested", status=1)
    assert "at least two videos to learn from" in run.stderr
