"""What selector_driver.cpp does for k-medoids, with the kmedoids package and scikit-learn.

It runs in the peers' environment, with the same arguments and output, and then its threads.
"""

import sys
import time

import numpy as np
from kmedoids import fasterpam  # type: ignore[import-not-found]
from sklearn.metrics import euclidean_distances

if __name__ == "__main__":
    count, rows, threads = int(sys.argv[2]), int(sys.argv[3]), int(sys.argv[5])
    values = np.ascontiguousarray(np.fromfile(sys.argv[4], np.float32).reshape(-1, rows).T)
    start = time.perf_counter()
    distances = values if sys.argv[1] == "matrix" else euclidean_distances(values)
    chosen = fasterpam(distances, count, random_state=0, n_cpu=threads).medoids
    print(time.perf_counter() - start, *chosen)
