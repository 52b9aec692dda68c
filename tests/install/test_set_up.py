import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LIKE_APPLES_CLANG = """#!/bin/sh
for word; do
  case $word in -fopenmp | -lgomp) echo "error: unsupported option '$word'" >&2; exit 1 ;; esac
done
touch "$0.ran"
exec {compiler} "$@"
"""


@pytest.mark.slow
def test_somoclu_builds_with_a_compiler_that_refuses_openmp(tmp_path, monkeypatch):
    for name, compiler in (("CC", "cc"), ("CXX", "c++")):
        (tmp_path / name).write_text(LIKE_APPLES_CLANG.format(compiler=compiler))
        (tmp_path / name).chmod(0o755)
        monkeypatch.setenv(name, str(tmp_path / name))
    set_up = runpy.run_path(ROOT / "scripts" / "set_up.py")
    install = [sys.executable, "-m", "uv", "pip", "install", "--no-cache", "--no-deps", "--target", tmp_path]
    set_up["run"](
        *install,
        "--constraints",
        "requirements.lock",
        "somoclu",
        failure="Not installed.",
        env=set_up["without_openmp"](),
    )
    assert list(tmp_path.glob("*.ran"))
    assert list(tmp_path.glob("_somoclu_wrap*.so"))
    script = "import somoclu.somoclu_wrap"
    subprocess.run([sys.executable, "-c", script], env=os.environ | {"PYTHONPATH": str(tmp_path)}, check=True)
