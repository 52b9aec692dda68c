"""Tables with several counts on a row, as a row for each count."""

import re
from collections.abc import Sequence

import pandas as pd

from oldnew.data.description import Cell
from oldnew.data.design import Tree
from oldnew.data.labels import answer_key, bare_name, quoted_list
from oldnew.data.limits import check_limit
from oldnew.data.ratings import BY_RATING
from oldnew.data.roles import Roles
from oldnew.data.table import RawTable
from oldnew.errors import InputError

# What labs call the four counts, as bare names.
OUTCOMES = {
    "hits": "hits?|ht|h",
    "misses": "miss(es)?|ms|m",
    "false alarms": "falsealarms?|fas?",
    "correct rejections": "correctreject(ion)?s?|crs?",
}


def implied_cells(roles: Roles, trees: Sequence[Tree]) -> tuple[Cell, ...]:
    """The cells of a table whose column names say what they count."""
    if roles.columns["response"]:
        return ()
    if not trees:
        return _four_outcomes(roles)
    names = category_columns(trees)
    spelling = {answer_key(name): name for name in roles.table.spelling.values()}
    if lacking := [name for columns in names for name in columns if answer_key(name) not in spelling]:
        if roles.source("response"):
            return ()
        raise InputError(
            f"{roles.table.name} has no column {quoted_list(lacking)}, only {quoted_list(spelling.values(), 30)}. "
            "Give it a column of counts for each category of the model, or a `response` that is each trial's category."
        )
    return tuple(
        Cell.model_construct(status=tree.status, n=tuple(spelling[answer_key(name)] for name in columns))
        for tree, columns in zip(trees, names, strict=True)
    )


def _four_outcomes(roles: Roles) -> tuple[Cell, ...]:
    if roles.source("status"):
        return ()
    header = roles.table.spelling.values()
    found = [
        [name for name in header if re.fullmatch(f"(n|num)?({p})", bare_name(name))]
        for p in OUTCOMES.values()
    ]
    if all(len(names) == 1 for names in found):
        (hits,), (misses,), (false_alarms,), (rejections,) = found
        for pair in ((hits, misses), (false_alarms, rejections)):
            _columns(roles.table, pair)  # Refuses a row that has one count of the two.
        return (
            Cell(status="old", n_old=(hits,), n_trials=(hits, misses)),
            Cell(status="new", n_old=(false_alarms,), n_trials=(false_alarms, rejections)),
        )
    if sum(map(bool, found)) > 1:
        raise InputError(
            f"{roles.table.name} has the columns {quoted_list(name for names in found for name in names)}. Counts take "
            f"one column each of {quoted_list(OUTCOMES)}; or else [[cells]] in a study description, with the number of "
            "trials. `oldnew init` drafts one."
        )
    if not roles.table.has("status") and not roles.source("response"):
        raise InputError(
            f'{roles.table.name} has no column "status", only {quoted_list(header, 30)}. Name the right one in a study '
            "description; `oldnew init` drafts one. If the columns count a tree's categories, give --model FILE.eqn."
        )
    return ()


def category_columns(trees: Sequence[Tree]) -> list[list[str]]:
    """Each tree's columns of counts: its categories, after its own name if any recur between trees."""
    keys = [answer_key(name) for tree in trees for name in tree.answers]
    unique = len(set(keys)) == len(keys)
    return [[name if unique else f"{tree.status}_{name}" for name in tree.answers] for tree in trees]


def old_new_counts(roles: Roles, status: pd.Series) -> pd.DataFrame:
    """From the columns `n_old` and `n_trials`."""
    n_old, n_trials = _totals(roles.table, roles.required("n_old"), roles.required("n_trials"))
    problem = "is not a count, though the row has trials. Write 0 if it is none, or remove the row."
    roles.refuse(n_old.isna() & (n_trials > 0), "n_old", problem)
    return _long(status, {"new": n_trials - n_old, "old": n_old})


def cell_counts(roles: Roles, cell: Cell, trees: Sequence[Tree]) -> pd.DataFrame:
    """One cell's `status`, answers and `n`, which is NaN on a row that lacks the cell."""
    table = roles.table
    status, answers = _answers(cell, trees)
    if cell.n:
        columns = _columns(table, cell.n)
        counts = {answer: columns[name] for answer, name in zip(answers, cell.n, strict=True)}
    else:
        n_old, n_trials = _totals(table, cell.n_old, cell.n_trials)
        counts = {"new": n_trials - n_old, "old": n_old}
    rows = _long(pd.Series(status, table.frame.index, dtype=object), counts)
    if rows["n"].isna().all():
        raise InputError(
            f"{table.name}, column {quoted_list(cell.n or cell.n_old)}: there is no count in it."
        )
    if cell.n and not trees:
        return rows.assign(response=BY_RATING, rating=rows["answer"].astype(float), n_ratings=len(cell.n))
    return rows


def _answers(cell: Cell, trees: Sequence[Tree]) -> tuple[str, Sequence[str]]:
    if not trees:
        return cell.status, [str(rating) for rating in range(1, len(cell.n) + 1)]
    for tree in trees:
        if answer_key(tree.status) == answer_key(cell.status) and len(tree.answers) == len(cell.n):
            return tree.status, tree.answers
    raise InputError(
        f'The description\'s cell with status "{cell.status}" fits no tree. The status is one of '
        f"{quoted_list(tree.status for tree in trees)}, and `n` has a column for each of that tree's categories."
    )


def _long(status: pd.Series, counts: dict[str, pd.Series]) -> pd.DataFrame:
    return pd.concat(
        pd.DataFrame({"status": status, "response": answer, "answer": answer, "n": n})
        for answer, n in counts.items()
    )


def _columns(table: RawTable, counted: Sequence[str], totals: Sequence[str] = ()) -> dict[str, pd.Series]:
    columns = {name: table.counts(name) for name in [*counted, *totals]}
    filled = pd.concat([columns[name] for name in counted], axis=1).notna().any(axis=1)
    for name, values in columns.items():
        table.refuse(filled & values.isna(), [name], "is not a count, though the row has others. Fill it in.")
        check_limit("trials in a cell", values.max(), table.name, f'Check the column "{name}".')
    return columns


def _totals(table: RawTable, old: Sequence[str], trials: Sequence[str] | int) -> tuple[pd.Series, pd.Series]:
    columns = _columns(table, old, () if isinstance(trials, int) else trials)
    n_old = sum(columns[name] for name in old)
    total = trials if isinstance(trials, int) else sum(columns[name] for name in trials)
    n_trials = pd.Series(total, table.frame.index, dtype=float)
    check_limit("trials in a cell", n_trials.max(), table.name, "Check the column of trials.")
    if (over := n_old > n_trials).any():
        limit = f"{n_trials[over].iloc[0]:,.0f} trials"
        source = "" if isinstance(trials, int) else f" in column {quoted_list(trials)}"
        table.refuse(over, old, f"is more than the {limit}{source}. Correct it, or swap the columns.")
    return n_old, n_trials
