"""The `oldnew` command. Commands import what is heavy inside their bodies, so that `--help` is quick."""

from typing import Any

import click

from oldnew.cli import fitting, planning, reading
from oldnew.errors import InputError, OldnewError, describe
from oldnew.interruption import sigterm_as_ctrl_c
from oldnew.memory import collect_rarely


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            with sigterm_as_ctrl_c():
                return super().invoke(ctx)
        except BrokenPipeError:  # Output piped to a program that has seen enough; click ends quietly.
            raise
        except (OldnewError, OSError) as error:
            failure = click.ClickException(describe(error))
            failure.exit_code = 2 if isinstance(error, InputError) else 1  # type: ignore[misc]
            raise failure from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="oldnew")
def main() -> None:
    """Hierarchical Bayesian models of old/new recognition, from a lab's files to a report.

    Start with `oldnew check DATA`. If it cannot read your layout, `oldnew init DATA` drafts a description.
    """
    collect_rarely()


main.add_command(reading.check)
main.add_command(reading.counts)
main.add_command(reading.init)
main.add_command(fitting.fit)
main.add_command(fitting.show_fit)
main.add_command(fitting.compare)
main.add_command(fitting.subgroups)
main.add_command(fitting.report)
main.add_command(planning.simulate)
main.add_command(planning.power)
