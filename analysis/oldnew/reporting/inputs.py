"""The files that a report was made from, under names that say nothing of this machine."""

from collections.abc import Iterable
from pathlib import Path

from oldnew.data.experiment import Experiment


def public_name(path: Path | str) -> str:
    """The way there from the working folder if it lies inside that, and else only its own name."""
    whole, here = Path(path).expanduser().resolve(), Path.cwd().resolve()
    inside = whole.is_relative_to(here) and here != Path(here.anchor)
    return whole.relative_to(here).as_posix() if inside else Path(path).name or whole.name


def file_names(experiment: Experiment) -> dict[Path, str]:
    """For each file that was read. One in a folder that was given keeps its place in that folder."""
    given = filter(None, experiment.origin.inputs.values()) if experiment.origin else ()
    folders = [path for path in given if path.is_dir()]

    def name(file: Path) -> str:
        for folder in folders:
            if file.absolute().is_relative_to(folder):
                return (Path(public_name(folder)) / file.absolute().relative_to(folder)).as_posix()
        return public_name(file)

    return {file: name(file) for file in experiment.files}


def without_paths(notes: Iterable[str], experiment: Experiment) -> list[str]:
    """A note on a damaged file names it."""
    names = {str(path): name for path, name in file_names(experiment).items() if path.is_absolute()}
    notes = list(notes)
    for path in sorted(names, key=len, reverse=True):
        notes = [note.replace(path, names[path]) for note in notes]
    return notes
