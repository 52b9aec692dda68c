"""The ``% if flag``, ``% else`` and ``% end`` lines of a chapter."""

import re
from collections.abc import Iterator, Mapping

from oldnew.publish.book import Cell, Chapter
from oldnew.publish.errors import BuildError

CONDITION = re.compile(r"\s*% *(?:if +(?P<negated>not +)?(?P<flag>\w+)|(?P<word>else|end))\s*")


def apply_conditions(chapter: Chapter, flags: Mapping[str, bool]) -> Iterator[tuple[Cell, bool]]:
    """Each cell and whether it is shown. Prose comes without its hidden lines."""
    blocks: list[bool] = []
    for cell in chapter.cells:
        if cell.number:
            yield cell, all(blocks)
            continue
        kept = []
        for line in cell.source.splitlines():
            condition = CONDITION.fullmatch(line)
            if condition is None:
                kept += [line] * all(blocks)
            elif flag := condition["flag"]:
                if all(blocks) and flag not in flags:
                    raise BuildError(f"{chapter.name}.md asks '% if {flag}'. Call page.flag({flag}=...).")
                blocks.append(flags.get(flag, False) != bool(condition["negated"]))
            elif not blocks:
                raise BuildError(f"{chapter.name}.md has '% {condition['word']}' with no '% if' before it.")
            elif condition["word"] == "else":
                blocks[-1] = not blocks[-1]
            else:
                blocks.pop()
        if prose := "\n".join(kept).strip("\n"):
            yield Cell(prose), True
    if blocks:
        raise BuildError(f"{chapter.name}.md has a '% if' with no '% end' after it.")
