"""Fixtures for tests that drive the program. Plain helpers are in support.py."""

import os
from pathlib import Path

import pytest
from support import Keyreel, make_clip


@pytest.fixture
def keyreel(tmp_path):
    """Runs the program in the test's own folder: keyreel("shots", clip, status=0)."""
    return Keyreel(tmp_path)


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """trip.mp4: four unlike shots of one second at 25 fps, 320x180. Copy it to change it."""
    return make_clip(tmp_path_factory.mktemp("clip") / "trip.mp4")


@pytest.fixture(scope="session")
def corpus():
    """The folder of real videos."""
    folder = os.environ.get("KEYREEL_CORPUS")
    if not folder:
        pytest.skip("KEYREEL_CORPUS is not set")
    return Path(folder)
