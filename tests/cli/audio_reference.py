"""The audio features as docs/audio.md defines them, on whole arrays."""

import numpy as np
from scipy.fft import dct

RATE, WINDOW, BINS = 16000, 1600, 800
EPS = np.finfo(float).eps
SHORT_NAMES = [
    *("zcr", "energy", "energy_entropy"),
    *(f"spectral_{name}" for name in ("centroid", "spread", "entropy", "flux", "rolloff")),
    *(f"mfcc_{i}" for i in range(1, 14)),
    *(f"chroma_{i}" for i in range(1, 13)),
    "chroma_std",
]
NAMES = [f"{d}{n}_{s}" for s in ("mean", "std") for d in ("", "delta ") for n in SHORT_NAMES]


def shares(values):
    total = values.sum(1, keepdims=True)
    return values / np.where(total == 0, 1, total)


def entropy(values):
    tenths = (values**2).reshape(len(values), 10, -1).sum(2)
    p = tenths / (tenths.sum(1, keepdims=True) + EPS)
    return -(p * np.log2(p + EPS)).sum(1)


def mfcc(spectra):
    even = 133.33 + np.arange(13) * 200 / 3
    corners = np.r_[even, even[-1] * 1.0711703 ** np.arange(1, 30)]
    triangles = [
        np.interp(20 * np.arange(BINS), [low, top, high], [0, 2 / (high - low), 0])
        for low, top, high in zip(corners, corners[1:], corners[2:], strict=False)
    ]
    return dct(np.log10(spectra @ np.transpose(triangles) + EPS), norm="ortho")[:, :13]


def chroma(spectra):
    semitone = np.round(12 * np.log2(10 * np.arange(1, BINS + 1) / 27.5)).astype(int)
    weights = np.zeros((BINS, 12))
    for value in set(semitone):
        highest = np.flatnonzero(semitone == value)[-1]
        weights[highest, value % BINS % 12] = 1 / np.sum(semitone == semitone[semitone[value]])
    return shares(spectra**2) @ weights


def short_term(samples):
    """A row for each whole window."""
    signal = samples / 32768 - np.mean(samples / 32768)
    signal /= np.abs(signal).max() + 1e-10
    waves = signal[: len(signal) // WINDOW * WINDOW].reshape(-1, WINDOW)
    spectra = np.abs(np.fft.rfft(waves))[:, :BINS] / BINS
    position = np.arange(1, BINS + 1) / BINS
    centroid = shares(spectra) @ position
    unit = spectra / (spectra + EPS).sum(1, keepdims=True)
    below = np.cumsum(spectra**2, 1)
    pitches = chroma(spectra)
    return np.c_[
        np.abs(np.diff(np.sign(waves))).mean(1) / 2,
        (waves**2).mean(1),
        entropy(waves),
        centroid,
        np.sqrt((shares(spectra) * (position - centroid[:, None]) ** 2).sum(1)),
        entropy(spectra),
        (np.diff(unit, axis=0, prepend=unit[:1]) ** 2).sum(1),
        np.argmax(below + EPS > 0.9 * below[:, -1:], 1) / BINS,
        mfcc(spectra),
        pitches,
        pitches.std(1),
    ]


def mid_term(samples, first_window=0):
    """A row for each second with a whole window."""
    short = short_term(samples)
    both = np.c_[short, np.diff(short, axis=0, prepend=short[:1])]
    seconds = np.split(both, range(10 - first_window % 10, len(both), 10))
    return np.array([np.r_[second.mean(0), second.std(0)] for second in seconds])
