"""Rank statistics from the program, against SciPy's."""

import json

import h5py
import numpy as np
import pytest
from scipy import stats


def rank_figures(keyreel, dataset, scores):
    """Tau and rho of each row, by its name. `scores` has a list for each video."""
    file = keyreel.folder / "outside.json"
    file.write_text(json.dumps({name: list(map(float, row)) for name, row in scores.items()}))
    result = keyreel(
        "evaluate", "--dataset", dataset, "--scores", file.name, "--protocol", "rank", "--json"
    )
    return {row["name"]: (row["tau"], row["rho"]) for row in json.loads(result.stdout)["rows"]}


def scipy_figures(pairs):
    return np.mean([(stats.kendalltau(*pair)[0], stats.spearmanr(*pair)[0]) for pair in pairs], 0)


@pytest.mark.parametrize("step", [1, 15])
def test_ranks_match_scipy_with_ties_and_without(keyreel, tmp_path, step):
    random = np.random.default_rng(step)
    scores, outside, people = {}, [], []
    with h5py.File(tmp_path / "set.h5", "w") as file:
        for number, (frames, levels) in enumerate([(310, 3), (457, 20), (1000, 100_000)], 1):
            grades = random.integers(1, 6, (4, frames)).repeat(7, axis=1)[:, :frames]
            picks = np.arange(0, frames, 15)
            video = file.create_group(f"video_{number}")
            video["features"] = random.random((len(picks), 4))
            video["picks"], video["n_frames"], video["user_scores"] = picks, frames, grades
            leaning = grades[0, ::step] / 5 + random.random(len(grades[0, ::step]))
            scores[f"video_{number}"] = np.round(leaning * levels)
            held = scores[f"video_{number}"].repeat(step)[:frames]
            outside.append(scipy_figures((held, person) for person in grades))
            people.append(scipy_figures((grades[a], grades[b]) for a in range(4) for b in range(a)))

    figures = rank_figures(keyreel, "set.h5", scores)
    assert figures["outside.json"] == pytest.approx(np.mean(outside, 0), abs=1e-9)
    assert figures["people"] == pytest.approx(np.mean(people, 0), abs=1e-9)


def test_ranks_match_scipy_on_tvsum(keyreel, corpus):
    """The first person's grades stand for a method."""
    labels = corpus / "tvsum/ydata-tvsum50.mat"
    with h5py.File(labels) as file:
        grades = [file[link][()] for link in file["tvsum50/user_anno"][:3, 0]]
    scores = {f"video_{number}": people[0] for number, people in enumerate(grades, 1)}
    expected = [scipy_figures((people[0], person) for person in people) for people in grades]

    figures = rank_figures(keyreel, labels, scores)
    assert figures["outside.json"] == pytest.approx(np.mean(expected, 0), abs=1e-9)
