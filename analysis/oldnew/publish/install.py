"""Put a finished build in the place of the last one, and touch nothing that a build did not write."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from oldnew.folders import swap
from oldnew.publish.errors import BuildError

MANIFEST = ".published.json"


def read_manifest(output: Path) -> dict[str, Any]:
    path = output / MANIFEST
    return json.loads(path.read_text("utf-8")) if path.is_file() else {"key": None, "files": []}


def is_current(output: Path, key: str) -> bool:
    manifest = read_manifest(output)
    return manifest["key"] == key and all((output / name).is_file() for name in manifest["files"])


def files_under(folder: Path, names: Iterable[str]) -> set[str]:
    paths = [path for name in names for path in (folder / name, *(folder / name).rglob("*"))]
    return {path.relative_to(folder).as_posix() for path in paths if path.is_file()}


def refuse_foreign(output: Path, wanted: Iterable[str]) -> None:
    ours = set(read_manifest(output)["files"])
    for name in sorted(wanted):
        if (output / name).exists() and name not in ours:
            raise BuildError(
                f"{output / name} was not written by an earlier build, so it is not overwritten. "
                "Move it away, or choose another output folder."
            )


def install(finished: Path, output: Path, key: str) -> None:
    """Swap in each entry of `finished`, which lies on the same file system as `output`."""
    new = files_under(finished, [path.name for path in finished.iterdir()])
    old = set(read_manifest(output)["files"])
    refuse_foreign(output, new)
    names = sorted({Path(name).parts[0] for name in new | old})
    for name in files_under(output, names) - old:
        (finished / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(output / name, finished / name)
    (finished / MANIFEST).write_text(json.dumps({"key": key, "files": sorted(new)}, indent=0), "utf-8")
    swap(output, finished, [MANIFEST, *names])
