"""Where datasets and lessons are found: the bundled folder, then the one named at start-up."""

import os
from functools import lru_cache
from pathlib import Path

BUNDLED = Path(__file__).parent.parent / "content"


def files(kind: str, suffix: str) -> dict[str, Path]:
    """Files by name. The instructor's folder may hold them directly or in a folder named `kind`, and they win."""
    own = os.environ.get("FITSCOPE_CONTENT")
    folders = [BUNDLED / kind, *([Path(own), Path(own) / kind] if own else [])]
    found: dict[str, Path] = {}
    for folder in filter(Path.is_dir, folders):
        found |= _listing(folder, suffix, version(folder))
    return found


def version(path: Path) -> int:
    """Changes when the file or folder does, so that a cache keyed on it needs no restart."""
    return path.stat().st_mtime_ns if path.exists() else 0


@lru_cache(16)
def _listing(folder: Path, suffix: str, _version: int) -> dict[str, Path]:
    paths = sorted(folder.iterdir())
    return {path.stem: path for path in paths if path.suffix.lower() == suffix and not path.name.startswith(".")}
