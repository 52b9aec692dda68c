"""A compiled model, kept on disk so that a later run loads neither PyMC nor a compiler. It holds no data."""

import hashlib
import pickle
import platform
import threading
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from jax.experimental.serialize_executable import deserialize_and_load, serialize

from oldnew.folders import cache_folder, replacing
from oldnew.inference.device import device, our_jax
from oldnew.inference.versions import code_digest
from oldnew.models.importing import quietly
from oldnew.models.layout import Layout
from oldnew.models.multinomial import probabilities

# With crossed items, so many of the posterior's longest directions are measured and undone.
ITEM_DIRECTIONS = 24
MOST_IN_MEMORY = 8

_loaded: dict[str, "Program"] = {}
_LOADING = threading.Lock()


class Program(NamedTuple):
    """A position is one flat vector: the population's parameters, and then the z of items and participants."""

    n_population: int
    size: int
    density: Any  # (position, data) to ((log density, values), gradient)
    advance: Any  # one chunk of transitions
    n_directions: int


def program_for(layout: Layout) -> Program:
    """From memory, from the disk, or else from the compiler."""
    key = program_key(layout)
    with _LOADING, our_jax():
        _loaded[key] = _loaded.pop(key) if key in _loaded else _stored(key) or _compiled(layout, key)
        if len(_loaded) > MOST_IN_MEMORY:
            del _loaded[next(iter(_loaded))]
        return _loaded[key]


def program_key(layout: Layout) -> str:
    """All that the machine code depends on. Labels, and the numbers of the data and priors, are not among that."""
    structure, model = layout.structure, layout.structure.model
    slopes = ["", *structure.trial_slopes, *structure.person_slopes]
    form = (
        (model.population, model.covariance, model.subgroups, model.ordered, model.gp_mean),
        [(name, model.priors[name].name) for name in model.priors],
        [(w.parameter, w.term == ("phase",), slopes.index(w.slope), w.varies) for w in structure.weights],
        [(each.weight, each.groups.tolist(), slopes.index(each.slope)) for each in structure.shifts],
        structure.matrix.round(12).tolist(),
        (structure.item_parts, structure.in_profile.tolist(), structure.parts),
        sorted((name, values.shape) for name, values in layout.arrays.items()),
    )
    machine = platform.machine(), sorted(np._core._multiarray_umath.__cpu_features__.items())  # type: ignore[attr-defined]
    described = repr((code_digest(), machine, form, _fingerprint(layout)))
    return hashlib.sha256(described.encode()).hexdigest()[:32]


def _fingerprint(layout: Layout) -> list[list[float]]:
    """What the family computes at one arbitrary point, which tells apart any two, wherever they were defined."""
    first = {
        name: np.ones_like(values[..., :1]) for name, values in layout.arrays.items() if " slopes" in name
    }
    first |= {name: values[:1] * 0 for name, values in layout.arrays.items() if name.startswith("members")}
    weights = np.random.default_rng(0).uniform(-1, 1, (len(layout.structure.weights), 1))
    blocks = probabilities(layout.with_arrays(first), weights, {})
    return [[round(float(np.sum(chance)), 9) for chance in block] for block in blocks]


def _stored(key: str) -> Program | None:
    try:
        digest, _, entry = (cache_folder() / "programs" / key).read_bytes().partition(b"\n")
        # Damaged machine code would load, and then crash or miscalculate.
        if digest != hashlib.sha256(entry).hexdigest().encode():
            return None
        n, size, *parts, n_directions = pickle.loads(entry)
        functions = [
            deserialize_and_load(code, inputs, outputs, device().client, [device()])
            for code, inputs, outputs in parts
        ]
    except Exception:  # Whatever is wrong with an entry, compiling mends it.
        return None
    return Program(n, size, functions[0], functions[1], n_directions)


def _compiled(layout: Layout, key: str) -> Program:
    # This loads PyMC, which takes seconds.
    with quietly():
        from oldnew.inference.compiling import compile_layout

    n_directions = ITEM_DIRECTIONS if layout.structure.item_parts else 0
    program = Program(*compile_layout(layout, n_directions), n_directions)
    entry = pickle.dumps((*program[:2], serialize(program.density), serialize(program.advance), n_directions))
    # A cache that is full or read-only costs time, and nothing else.
    with suppress(OSError), replacing(cache_folder() / "programs" / key) as draft:
        draft.write_bytes(hashlib.sha256(entry).hexdigest().encode() + b"\n" + entry)
    return program
