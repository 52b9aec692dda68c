"""An output folder that changes in one step, and in which only our own untouched files are replaced."""

import hashlib
import json
import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from oldnew.errors import InputError
from oldnew.folders import is_litter, scratch_in, swap

MANIFEST = ".oldnew.json"


@contextmanager
def output_folder(path: Path | str, names: Collection[str], inputs: Mapping[str, str]) -> Iterator[Path]:
    """An empty draft to write to, whose contents move into `path` only if all went well.

    An unusable folder is refused on entry, so enter before any long work. The draft lies inside `path`.

    Parameters
    ----------
    names
        Every file and folder that the run may write; the rest of the draft is scratch. What an earlier run
        left under these names goes, whether this run writes it again or not.
    inputs
        What the results depend on. An earlier run's other files stay if it had the same, and else the
        folder is refused.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as results:
    ...     with output_folder(results, ["n.txt"], {"seed": "1"}) as draft:
    ...         _ = (draft / "n.txt").write_text("285")
    ...     Path(results, "n.txt").read_text()
    '285'
    """
    if path == "":
        raise InputError("The name of the output folder is empty.")
    folder = Path(path).expanduser().absolute()
    made = [place for place in (folder, *folder.parents) if not os.path.lexists(place)]
    try:
        with _scratch_in(folder) as draft:
            _inspect(folder, names, inputs)
            yield draft
            # Someone may have saved a file there in the meantime.
            manifest = _inspect(folder, names, inputs)
            manifest["files"] |= {name: _digest(file) for name, file in _files(draft, names).items()}
            (draft / MANIFEST).write_text(json.dumps(manifest, indent=1), "utf-8")
            swap(folder, draft, [MANIFEST, *names])
    except BaseException:
        for place in made:
            with suppress(OSError):
                place.rmdir()
        raise


def written_files(folder: Path) -> set[str]:
    """The files that runs of oldnew left in a folder."""
    return set(_read_manifest(folder)[1])


def recorded_inputs(folder: Path) -> dict[str, str]:
    """What the results in a folder depend on."""
    return _read_manifest(folder)[0]


@contextmanager
def _scratch_in(folder: Path) -> Iterator[Path]:
    with ExitStack() as entered:
        try:
            scratch = entered.enter_context(scratch_in(folder))
        except FileExistsError:
            raise InputError(f"{folder} is a file. Name a folder for the results.") from None
        except OSError as error:
            raise InputError(
                f"Cannot write to the folder {folder}: {error.strerror}. Choose another."
            ) from None
        yield scratch


def _inspect(folder: Path, names: Collection[str], inputs: Mapping[str, str]) -> dict[str, Any]:
    """Refuse the folder, or return the manifest of what will stay in it."""
    earlier, files = _read_manifest(folder)
    for name, file in _files(folder, names).items():
        if file.is_symlink() or name not in files or files[name] != _digest(file):
            why = "has been edited since oldnew wrote it" if name in files else "was not written by oldnew"
            raise InputError(f"{file} {why}, so it is not overwritten. Move it, or choose another folder.")
    kept = {
        name: digest
        for name, digest in files.items()
        if Path(name).parts[0] not in names and (folder / name).exists()
    }
    if kept and (changed := [name for name, value in inputs.items() if earlier.get(name, value) != value]):
        # Another release may record the same data in another way.
        changed = ["version"] if "version" in changed else changed
        others = ", ".join(sorted({Path(name).parts[0] for name in kept}))
        raise InputError(
            f"{folder} holds {others} from a run that differed in its {' and '.join(changed)}, and a folder "
            "never mixes two analyses. Delete those, or choose another folder."
        )
    return {"inputs": (earlier if kept else {}) | dict(inputs), "files": kept}


def _read_manifest(folder: Path) -> tuple[dict[str, str], dict[str, str]]:
    if not (folder / MANIFEST).exists():
        return {}, {}
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        return dict(manifest["inputs"]), dict(manifest["files"])
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{folder / MANIFEST} is damaged. Choose another folder.") from None


def _files(folder: Path, names: Collection[str]) -> dict[str, Path]:
    paths = [path for name in names for path in (folder / name, *sorted((folder / name).rglob("*")))]
    return {
        path.relative_to(folder).as_posix(): path
        for path in paths
        if (path.is_symlink() or (path.exists() and not path.is_dir())) and not is_litter(path)
    }


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
