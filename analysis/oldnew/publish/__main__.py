"""Build some chapters alone, for a look at them while writing."""

from pathlib import Path

import click
import yaml

from oldnew.errors import OldnewError
from oldnew.publish.build import build


@click.command()
@click.argument("chapters", nargs=-1)
@click.option("--out", required=True, type=Path, help="Folder for html/, results/ and book.pdf.")
@click.option("--source", default=".", type=Path, help="Folder that holds _config.yml and _toc.yml.")
@click.option("-p", "parameters", type=(str, str), multiple=True, metavar="NAME VALUE", help="A parameter.")
@click.option("--stamp", help="A word for every figure and page, such as 'simulated'.")
@click.option("--no-pdf", is_flag=True, help="Make the site alone.")
@click.option("--keep", is_flag=True, help="Reuse executed chapters although the package has changed.")
def main(
    chapters: tuple[str, ...],
    out: Path,
    source: Path,
    parameters: tuple[tuple[str, str], ...],
    stamp: str | None,
    no_pdf: bool,
    keep: bool,
) -> None:
    """Build CHAPTERS (Markdown files; by default all that _toc.yml lists).

    The cache does not notice a change in the data or the fits that a chapter reads, as `make book` does.
    """
    values = {name: Path(text) if Path(text).exists() else yaml.safe_load(text) for name, text in parameters}
    try:
        site = build(
            source,
            out,
            parameters=values,
            only=chapters or None,
            stamp=stamp,
            pdf_name=None if no_pdf else "book.pdf",
            ignore_package_edits=keep,
        )
    except OldnewError as error:
        raise click.ClickException(str(error)) from error
    click.echo(site.index)


if __name__ == "__main__":
    main()
