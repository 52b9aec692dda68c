"""Make .venv hold the versions in requirements.lock, or say plainly what this machine lacks.

Runs on Python 3.6 or later, with the standard library alone. With nothing to do it returns at once.
"""

import hashlib
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
STAMP = VENV / "installed-from"
SUPPORTED = ("3.14", "3.13", "3.12", "3.11")
VERSION = ".".join(map(str, sys.version_info[:2]))


def shortcomings():
    """What stands in the way of a set-up with this Python, each with its remedy."""
    if VERSION not in SUPPORTED:
        others = [name for name in ("python" + version for version in SUPPORTED) if shutil.which(name)]
        remedy = "Add PYTHON=" + others[0] if others else "Install one and add PYTHON=/path/to/it"
        yield f"oldnew needs Python 3.11 to 3.14, and this is {VERSION}. {remedy} to the make command."
        return
    if importlib.util.find_spec("ensurepip") is None:
        yield f"This Python cannot make a virtual environment. On Debian or Ubuntu: apt install python{VERSION}-venv"
    if not Path(sysconfig.get_path("include"), "Python.h").is_file():
        yield f"Python's headers are missing. On Debian or Ubuntu: apt install python{VERSION}-dev"
    if not shutil.which(shlex.split(os.environ.get("CXX") or "c++")[0]):
        yield "There is no C++ compiler. On Debian or Ubuntu: apt install g++. On macOS: xcode-select --install"


def without_openmp():
    """The environment, with each compiler behind a script that drops the flags for OpenMP."""
    script = shlex.quote(str(ROOT / "scripts" / "without_openmp.sh"))
    compilers = {name: os.environ.get(name) or usual for name, usual in (("CC", "cc"), ("CXX", "c++"))}
    return dict(os.environ, **{name: f"sh {script} {compiler}" for name, compiler in compilers.items()})


def run(*command, failure, env=None):
    if subprocess.run([str(part) for part in command], cwd=ROOT, env=env, stdout=sys.stderr).returncode:
        sys.exit(failure)


def install():
    print("Setting up .venv (about a minute, once)", file=sys.stderr)
    offline = "The packages could not be installed; the cause is above. Set-up needs to reach PyPI."
    if not (VENV / "bin" / "pip").exists() or not PYTHON.exists():
        run(sys.executable, "-m", "venv", VENV, failure=".venv could not be made; the cause is above.")
    pip_install = (PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    run(*pip_install, "uv>=0.9", failure=offline)
    uv_install = (PYTHON, "-m", "uv", "pip", "install", "--quiet", "--python", PYTHON)
    # Where Python may not write bytecode, as in many containers, every process would compile the libraries anew.
    run(
        *uv_install,
        "--compile-bytecode",
        "--requirements",
        "requirements.lock",
        failure=offline,
        env=without_openmp(),
    )
    run(
        PYTHON,
        "-m",
        "compileall",
        "-q",
        "analysis",
        failure="The package could not be compiled; the cause is above.",
    )
    run(*uv_install, "--no-deps", "--editable", ".", failure=offline)
    run(
        *(PYTHON, "-c", "import somoclu.somoclu_wrap"),
        failure="somoclu was built without its C++ extension. Check that the C++ compiler works, "
        "run `.venv/bin/uv cache clean somoclu`, delete .venv and try again.",
    )


def main(python_was_chosen):
    if python_was_chosen and PYTHON.exists():
        present = [path.name for path in (VENV / "lib").glob("python3.*")]
        if "python" + VERSION not in present:
            sys.exit(f".venv was made with another Python than {VERSION}. Delete .venv and try again.")
    # An editable install points at this folder, so a checkout that has moved is set up again.
    wanted = hashlib.sha256((ROOT / "requirements.lock").read_bytes() + os.fsencode(ROOT)).hexdigest()
    if PYTHON.exists() and STAMP.is_file() and STAMP.read_text() == wanted:
        return
    if PYTHON.exists() and Path(sys.prefix).resolve() != VENV.resolve():
        # It is the environment's own Python whose version and headers count.
        os.execv(PYTHON, [str(PYTHON), __file__])
    problems = list(shortcomings())
    if problems:
        sys.exit("\n".join(problems))
    install()
    STAMP.write_text(wanted)


if __name__ == "__main__":
    main("--chosen" in sys.argv)
