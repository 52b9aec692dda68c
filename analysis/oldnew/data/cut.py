"""Which of a lab's answers counted as "old", in words."""

from collections.abc import Iterable, Sequence

import pandas as pd

from oldnew.data.description import Description
from oldnew.data.labels import code_key, is_blank, natural, parse_number, quoted_list


def cut_in_words(rows: pd.DataFrame, description: Description) -> str:
    """A sentence, or nothing if there was one code for "old" and one for "new"."""
    columns = [name for cell in description.cells if len(cell.n_old) > 1 for name in cell.n_old]
    if columns:
        return f'The answers in the columns {quoted_list(dict.fromkeys(columns), 24)} counted as "old".'
    kinds = rows.filter(["study", "response", "answer", "rating", "n_ratings"]).drop_duplicates()
    studies: dict[str, list[str]] = {}
    for study, answers in kinds.dropna(subset="response").groupby("study"):
        studies.setdefault(_old_answers(answers), []).append(study)
    if not any(studies):
        return ""
    clauses = [
        (old or 'the answer "old"')
        + (
            f" in {'studies' if len(names) > 1 else 'study'} {_and(sorted(names, key=natural))}"
            if len(studies) > 1
            else ""
        )
        for old, names in studies.items()
    ]
    blanks = kinds["response"][kinds["answer"].map(is_blank).astype(bool)].dropna()
    missed = f', and missed answers as "{blanks.iloc[0]}"' if len(blanks) else ""
    words = ", and ".join(clauses)
    return f'{words[0].upper()}{words[1:]} counted as "old"{missed}.'


def _old_answers(answers: pd.DataFrame) -> str:
    codes = answers.assign(answer=answers["answer"].map(code_key)).groupby("response")["answer"].nunique()
    if "rating" in answers and answers["rating"].notna().any():
        scales = [_old_ratings(theirs, int(length)) for length, theirs in answers.groupby("n_ratings")]
        if all(scales) and (codes > 1).any():
            return " or ".join(scales)
    if (codes == 1).all():
        return ""
    old = {
        code_key(code): code for code in answers["answer"][answers["response"] == "old"] if not is_blank(code)
    }
    numbers = pd.Series(list(map(parse_number, old)), dtype=float)
    if len(old) > 3 and numbers.notna().all():
        return f"the answers from {numbers.min():g} to {numbers.max():g}"
    return f"the answer{'s' * (len(old) > 1)} {_and(_quoted(old.values()))}" if old else "no answer"


def _old_ratings(answers: pd.DataFrame, length: int) -> str:
    """Nothing, unless the responses are a cut of the ratings."""
    old, new = (answers["rating"][answers["response"] == response] for response in ("old", "new"))
    if not old.min() > new.max():
        return ""
    middle = (length + 1) // 2 + 1
    lowest = middle if new.max() < middle <= old.min() else int(old.min())
    ratings = (
        f"rating {length}"
        if lowest == length
        else f"ratings {lowest} {'to' if length > lowest + 1 else 'and'} {length}"
    )
    return f"{ratings} on a scale from 1 (surest new) to {length}"


def _quoted(codes: Iterable[str]) -> list[str]:
    return [
        f'"{code}"' if pd.isna(parse_number(code)) else code_key(code) for code in sorted(codes, key=natural)
    ]


def _and(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
