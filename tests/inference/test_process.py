"""What a fit does to the process that it runs in."""

import io
import json
import os
import subprocess
import sys
import threading

import pytest

from oldnew.inference import progress

SCRIPT = """
import json, os, sys
import jax, jax.numpy as jnp
# These two set defaults for Intel's OpenMP when anyone imports them.
import joblib, threadpoolctl

jax.config.update("jax_enable_x64", {double})

def state():
    settings = {{name: repr(value) for name, value in jax.config.values.items()}}
    return settings | dict(os.environ) | {{"dtype": str(jnp.ones(1).dtype), "device": repr(jnp.ones(1).device)}}

jax.jit(jnp.linalg.cholesky)(jnp.eye(2))
before = state()
import oldnew
fit = oldnew.fit(oldnew.simulate(8, phases=["only"]), depth="draft", out="results", progress=False)
oldnew.load("results").summary()
after = state()
changed = [name for name in before.keys() | after.keys() if before.get(name) != after.get(name)]
json.dump({{"changed": changed, "mean": fit.summary()["mean"].tolist(), "pymc": "pymc" in sys.modules}}, sys.stdout)
"""


def test_a_user_of_jax_with_no_compiler_gets_no_warning_no_changed_setting_and_the_same_numbers(tmp_path):
    environment = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "PATH"), str(tmp_path))
    runs = [
        subprocess.run(
            [sys.executable, "-c", SCRIPT.format(double=double)],
            cwd=tmp_path,
            env=environment | {"OLDNEW_CACHE": str(tmp_path / "cache")},
            capture_output=True,
            text=True,
        )
        for double in (False, True)
    ]
    assert [run.stderr for run in runs] == ["", ""]
    compiling, cached = (json.loads(run.stdout) for run in runs)
    assert compiling["changed"] == cached["changed"] == []
    assert compiling["mean"] == cached["mean"]
    assert (compiling["pymc"], cached["pymc"]) == (True, False)


@pytest.mark.parametrize("shown", [True, False])
def test_progress_appears_in_a_log_while_one_step_goes_on(monkeypatch, shown):
    class Log(io.StringIO):
        def write(self, text):
            if "compiling" in text:
                written.set()
            return super().write(text)

    written, log = threading.Event(), Log()
    monkeypatch.setattr(sys, "stderr", log)
    monkeypatch.setattr(progress, "SECONDS_A_LINE", 0.001)
    with progress.progress("Fitting", 4, shown=shown) as update:
        update(1, "compiling")
        written.wait(60 if shown else 0.1)
    assert ("Fitting: compiling, 25% done" in log.getvalue()) == shown
    assert "\x1b" not in log.getvalue()
