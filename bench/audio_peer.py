"""Run by the peers' Python: pyAudioAnalysis's mid-term features of a video, as its users get them.

Takes the video, ffmpeg's filter for its sound, and the .npz file to write. Prints the seconds that
the library's call took.
"""

import subprocess
import sys
import time

import numpy as np
from pyAudioAnalysis import MidTermFeatures

RATE = 16000


def main(video: str, sound_filter: str, result: str) -> None:
    decode = ["ffmpeg", "-v", "error", "-i", video, "-af", sound_filter, "-f", "s16le", "-"]
    samples = np.frombuffer(subprocess.check_output(decode), "<i2")
    start = time.perf_counter()
    values, _, names = MidTermFeatures.mid_feature_extraction(
        samples, RATE, RATE, RATE, RATE // 10, RATE // 10
    )
    print(time.perf_counter() - start)
    np.savez(result, values=values.T, names=names)


if __name__ == "__main__":
    main(*sys.argv[1:])
