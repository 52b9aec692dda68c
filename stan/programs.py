"""Find CmdStan, and compile each program once, under _build/."""

import hashlib
import logging
import os
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import cmdstanpy

from oldnew.errors import OldnewError

SOURCES = Path(__file__).resolve().parent
BUILD = SOURCES.parent / "_build" / "stan"
OLDEST_CMDSTAN = (2, 37)

NO_CMDSTAN = """This needs CmdStan {}.{} or later, and found none.
Install it from conda-forge and run inside that environment:

    micromamba create --prefix ~/cmdstan-env --channel conda-forge cmdstan
    micromamba run --prefix ~/cmdstan-env make crosscheck

or set CMDSTAN to the folder of your own.""".format(*OLDEST_CMDSTAN)


class Program(NamedTuple):
    model: cmdstanpy.CmdStanModel
    compile_seconds: float  # of CPU, measured when it was compiled


def require_cmdstan() -> None:
    # cmdstanpy would otherwise announce every chain.
    cmdstanpy.utils.get_logger().setLevel(logging.ERROR)
    if (cmdstanpy.cmdstan_version() or ()) < OLDEST_CMDSTAN:
        raise OldnewError(NO_CMDSTAN)


def compiled(name: str, sources: Path = SOURCES) -> Program:
    """The executable of `name`.stan. Editing its comments or its layout does not compile it again."""
    require_cmdstan()
    files = [sources / f"{name}.stan", *sorted(sources.glob("shared/*.stan"))]
    code = [re.sub(r"//.*", "", path.read_text()).split() for path in files]
    key = hashlib.sha256(repr((code, cmdstanpy.cmdstan_path())).encode()).hexdigest()[:12]
    folder = BUILD / f"{name}-{key}"
    if not folder.exists():
        _compile(name, sources, folder)
    seconds = float((folder / "seconds").read_text())
    return Program(cmdstanpy.CmdStanModel(exe_file=folder / name), seconds)


def cpu_seconds() -> float:
    """Used so far by this process's threads and by its finished children, such as compilers and chains."""
    return sum(os.times()[:4])


def _compile(name: str, sources: Path, folder: Path) -> None:
    BUILD.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=BUILD, prefix="draft-") as temporary:
        # CmdStan writes beside the source, so it gets a copy.
        draft = Path(temporary) / name
        shutil.copytree(sources / "shared", draft / "shared")
        started = cpu_seconds()
        try:
            cmdstanpy.compile_stan_file(
                shutil.copy(sources / f"{name}.stan", draft), stanc_options={"O1": True}
            )
        except ValueError as error:
            raise OldnewError(
                f"{error}\nA CmdStan from conda-forge needs its environment to be active."
            ) from None
        (draft / "seconds").write_text(f"{cpu_seconds() - started:.1f}\n")
        draft.rename(folder)
