"""What learner_driver.cpp does, with scikit-learn, imbalanced-learn and the xgboost package.

It runs in the peers' environment, with the same arguments and output.
"""

import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from imblearn.ensemble import BalancedRandomForestClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits
from xgboost import XGBClassifier


def classifier(learner: str, threads: int) -> Any:
    return {
        "naive-bayes": GaussianNB(),
        "knn": KNeighborsClassifier(5, n_jobs=threads),
        "logistic": LogisticRegression(C=10, max_iter=1000),
        "tree": DecisionTreeClassifier(criterion="entropy", max_depth=6, random_state=0),
        "forest": RandomForestClassifier(128, n_jobs=threads, random_state=0),
        "balanced-forest": BalancedRandomForestClassifier(400, n_jobs=threads, random_state=0),
        "xgboost": XGBClassifier(n_estimators=400, n_jobs=threads),
    }[learner]


def run(learner: str, threads: int, columns: int, fold: Path) -> None:
    rows, targets, queries = (
        np.fromfile(fold / name, np.float32) for name in ("rows", "targets", "queries")
    )
    model = classifier(learner, threads)
    with threadpool_limits(threads):
        start = time.perf_counter()
        model.fit(rows.reshape(-1, columns), targets.astype(int))
        scores = model.predict_proba(queries.reshape(-1, columns))[:, 1]
        print(time.perf_counter() - start, *scores)


if __name__ == "__main__":
    for folder in sys.argv[4:]:
        run(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), Path(folder))
