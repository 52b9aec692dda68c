"""The raw data of Kalbe & Schwabe (2021): where it is, whether it is whole, and what it holds."""

import gzip
import hashlib
import tarfile
import zlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from oldnew.data.counts import Counts
from oldnew.data.description import Files
from oldnew.data.experiment import Experiment
from oldnew.data.folders import find_files, read_files
from oldnew.data.labels import code_key, each
from oldnew.data.read import read
from oldnew.data.tally import recount
from oldnew.errors import InputError
from oldnew.folders import is_litter, scratch_in, swap

COMMIT = "c36872facdfa264741a129670239c51f14349bbe"
URL = f"https://github.com/dunsmoorlab/kable_replication/archive/{COMMIT}.tar.gz"
PUBLISHED_DIGEST = "6742e214feca38834639f2d497b0cdc698e48d55534d5201b256e160556ad903"
DESCRIPTION = Path(__file__).with_name("kalbe-schwabe.toml")
SCR_FILE = "skin_conductance.csv"
SCR_COLUMNS = ("scr_ttp", "scr_cda")

RAW_FILES = "Exp_{study}/vp_{participant}_phase_{part}_*.csv"
# Definitely old; in study 1, old and then rather sure or very sure.
_CONFIDENTLY_OLD = ("1", "1 3", "1 4")


@dataclass(frozen=True)
class Source:
    """The data that the book is built from. `notice` is for whoever builds it, and is often empty."""

    folder: Path | None
    digest: str
    notice: str = ""

    @property
    def simulated(self) -> bool:
        return self.folder is None

    @property
    def published(self) -> bool:
        return self.digest == PUBLISHED_DIGEST


def find_data(given: str | Path | None = None, *, root: Path | None = None, url: str = URL) -> Source:
    """Look in `given`, `data/raw` and `../shared/data/kalbe-schwabe`, and then download to `data/raw`.

    Parameters
    ----------
    given
        A folder, or "simulated".
    root
        The checkout; by default the working directory.
    url
        A tar archive of the published files. Where it is out of reach, the result is the simulated edition.
    """
    if given == "simulated":
        return Source(None, "simulated")
    if given:
        return _source(Path(given).expanduser())
    root = (root or Path.cwd()).resolve()
    raw = root / "data" / "raw"
    for folder in (raw, root.parent / "shared" / "data" / "kalbe-schwabe"):
        if any(folder.glob("Exp_*")):
            return _source(folder)
    return _download(url, raw)


def raw_digest(folder: Path) -> str:
    """The SHA-256 of the raw files' names and contents. None may be missing or doubled."""
    parts: dict[tuple[str, str], dict[str, Path]] = defaultdict(dict)
    contents: dict[str, Path] = {}
    for path, fields in find_files(folder, RAW_FILES).items():
        same_part = parts[fields["study"], fields["participant"]].setdefault(fields["part"], path)
        content = path.read_bytes()
        if not content:
            raise InputError(f"{path} is empty. Replace it with a whole copy.")
        same_content = contents.setdefault(hashlib.sha256(content).hexdigest(), path)
        for other in {same_part, same_content} - {path}:
            raise InputError(f"{path} duplicates {other}. Remove the one that does not belong.")
    for found in parts.values():
        for part in sorted({"1", "2", "3", "4"} - found.keys()):
            sibling = next(iter(found.values()))
            missing = sibling.with_name(f"{sibling.name.split('_phase_')[0]}_phase_{part}_*.csv")
            raise InputError(f"{missing} is missing. Supply it, or remove that participant's other files.")
    lines = sorted(f"{path.relative_to(folder).as_posix()} {sha}\n" for sha, path in contents.items())
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def read_paper_data(folder: Path | str) -> Experiment:
    """Counts, test trials and expectancy trials, and skin conductance where the folder has its table."""
    folder = Path(folder)
    _source(folder)
    for part in (1, 3):  # No analysis uses these files, but a damaged one casts doubt on the copy.
        encoding = Files(files=RAW_FILES.replace("{part}", str(part)), rows_per_file=60)
        read_files(folder, encoding, {"trial", "phase"}).refuse_damaged()
    scr = folder / SCR_FILE
    experiment = read(folder, description=DESCRIPTION, covariates=scr if scr.exists() else None)
    if experiment.covariates is not None and not set(SCR_COLUMNS) <= set(experiment.covariates):
        raise InputError(f"{scr} needs the columns study, participant, {' and '.join(SCR_COLUMNS)}.")
    return experiment


def confident_counts(experiment: Experiment) -> Counts:
    """The counts when only confident answers are "old", and unsure ones count as "new"."""
    trials = experiment.trials
    confident = None if trials is None else each(trials["answer"], code_key).isin(_CONFIDENTLY_OLD)
    return recount(experiment, old=confident)


def _source(folder: Path) -> Source:
    if not any(folder.glob("Exp_*/vp_*")):
        raise InputError(f'"{folder}" is not the raw data, which is a folder that holds Exp_1 to Exp_4.')
    found = raw_digest(folder)
    notice = "" if found == PUBLISHED_DIGEST else f"The files in {folder} differ from the published data."
    return Source(folder.resolve(), found, notice)


def _download(url: str, raw: Path) -> Source:
    from paper.data.download import DownloadError, download

    if not all(map(is_litter, raw.glob("[!.]*"))):
        raise InputError(f"{raw} holds files, but not the raw data. Add Exp_1 to Exp_4, or move them away.")
    with scratch_in(raw) as scratch:
        archive, unpacked = scratch / "archive.tar.gz", scratch / "raw"
        try:
            download(url, archive)
            _unpack(archive, unpacked)
            # GitHub does not promise the same archive twice, so the digest is of the files inside.
            published = _source(unpacked).published
        except DownloadError as error:
            notice = (
                f"The raw data could not be downloaded from {url}: {error}. Try again later, put the folders "
                f"Exp_1 to Exp_4 in {raw}, or give DATA=<folder>; data/README.md says where they are."
            )
            return Source(None, "simulated", notice)
        except (tarfile.TarError, gzip.BadGzipFile, zlib.error, InputError):
            published = False
        if not published:
            raise InputError(f"{url} does not hold the published data. Give a copy of it with DATA=<folder>.")
        swap(raw, unpacked, [study.name for study in unpacked.iterdir()])
    return Source(raw, PUBLISHED_DIGEST)


def _unpack(archive: Path, folder: Path) -> None:
    """Only plain files named `<top>/Exp_<study>/<name>`, so nothing can land outside the folder."""
    with tarfile.open(archive) as tar:
        for member in tar:
            parts = PurePosixPath(member.name).parts[1:]
            if member.isfile() and len(parts) == 2 and parts[0].startswith("Exp_"):
                (folder / parts[0]).mkdir(parents=True, exist_ok=True)
                with tar.extractfile(member) as file:  # type: ignore[union-attr]
                    folder.joinpath(*parts).write_bytes(file.read())
