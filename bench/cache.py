"""Files that are kept from one run of the benchmark to the next."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def entry(folder: Path, video: Path, recipe: object, suffix: str) -> Path:
    """Where to keep what `recipe` makes of `video`. The name changes when either does."""
    status = video.stat()
    key = repr((status.st_size, status.st_mtime_ns, recipe)).encode()
    return folder / f"{video.name}.{hashlib.sha256(key).hexdigest()[:12]}{suffix}"


@contextmanager
def writing(file: Path) -> Iterator[Path]:
    """Yields a path to write to, which becomes `file` unless the writing is cut short."""
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_suffix(".part" + file.suffix)
    yield partial
    partial.replace(file)
