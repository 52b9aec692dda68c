"""Writing Markdown in which a value is never more than text."""

import json
import re
import string
from typing import Any

# Within a word or a number these mean nothing, and left alone they can be part of a label or a formula.
HARMLESS = r"[.,-](?=[^\W_])|(?<=[^\W_])_(?=[^\W_])"
MEANINGFUL = re.compile(rf"(?!{HARMLESS})[{re.escape(string.punctuation)}]|^\s|\s$")


class Markdown(str):
    """Markup that is meant as such. Whatever is made from it is plain text again."""


def escape(text: str) -> Markdown:
    """Markdown that shows the text as it is, on one line."""
    return Markdown(MEANINGFUL.sub(lambda found: f"&#{ord(found[0])};", one_line(text)))


def one_line(text: str) -> str:
    return re.sub(r"[ \x00-\x1f\x85\u2028\u2029]+", " ", text)


def code(text: str) -> Markdown:
    """Text in the type of code, within a line."""
    ticks = _longer_than_any("`", text, at_least=1)
    return Markdown(f"{ticks} {one_line(text)} {ticks}")


def link(text: str, address: str | None = None) -> Markdown:
    """A link to a web address, which by default is the text itself."""
    return Markdown(f"[{escape(text)}](<{escape(address or text)}>)")


def directive(kind: str, argument: str, body: str, **options: Any) -> Markdown:
    """A MyST directive as a block of its own."""
    fence = _longer_than_any("~", body, at_least=3)
    listed = "".join(f":{name}: {json.dumps(value, ensure_ascii=False)}\n" for name, value in options.items())
    return Markdown(f"\n\n{fence}{{{kind}}} {argument}\n{listed}\n{body}\n{fence}\n\n")


def _longer_than_any(character: str, text: str, *, at_least: int) -> str:
    return character * max([at_least, *(len(run) + 1 for run in re.findall(f"{character}+", text))])
