"""Reading and making HTML."""

from bs4 import BeautifulSoup, PageElement, Tag


def parsed(markup: str) -> BeautifulSoup:
    return BeautifulSoup(markup, "html.parser")


def new(name: str, /, *children: PageElement | str, **attributes: str) -> Tag:
    """An element. An attribute such as ``data-tex`` or ``class`` is spelt ``data_tex`` or ``class_``."""
    tag = Tag(name=name, attrs={key.strip("_").replace("_", "-"): value for key, value in attributes.items()})
    tag.extend(children)
    return tag


def having(parent: Tag, name: str | list[str], class_name: str) -> list[Tag]:
    """As ``parent.select("name.class")``, which takes ten times as long."""
    return [tag for tag in parent.find_all(name) if class_name in tag.get_attribute_list("class")]
