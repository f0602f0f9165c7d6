"""The command line. Each command is a module with a `command`, imported only when it is used."""

import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from formspec_anim.base import guard, terminal
from formspec_anim.base.errors import FormspecError

JOBS = {
    "Start here": ("demo", "render", "check", "preview", "init"),
    "Keep pictures up to date": ("build", "diff"),
    "Save a mod's forms as files": ("capture", "record"),
    "Work on forms": ("upgrade", "fmt", "rule", "lsp", "parse"),
    "Animate": ("import", "mod", "convert", "anim"),
}
COMMANDS = tuple(name for names in JOBS.values() for name in names)


class _Commands(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        # On Windows click would expand `*`, `~` and `%NAME%` in every argument, forms included.
        options["windows_expand_args"] = False
        if "_FORMSPEC_ANIM_COMPLETE" in os.environ:  # click answers the shell in bytes
            return super().main(*args, **options)
        with terminal.filtered(), guard.run():
            return super().main(*args, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = "import_" if cmd_name == "import" else cmd_name
        command: click.Command = import_module(f"formspec_anim.cli.{module}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for job, names in JOBS.items():
            with formatter.section(job):
                formatter.write_dl(
                    (name.ljust(width), command.get_short_help_str(formatter.width))
                    for name in names
                    if (command := self.get_command(ctx, name))
                )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except FormspecError as error:
            cause = str(error)
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except OSError as error:
            cause = f"{error.filename or 'input or output failed'}: {error.strerror or error}"
        except KeyboardInterrupt:
            raise SystemExit(130) from None
        click.echo(f"formspec-anim: error: {cause}", err=True)
        raise SystemExit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="formspec-anim", prog_name="formspec-anim")
def cli() -> None:
    """Draw, animate and check Luanti formspecs without the game.

    In your mod's folder, try `formspec-anim check . --play`.

    Exit status: 0 done, 1 a check found a fault, 2 an option or a file cannot be used.
    """


def _unwind_on_signals() -> None:
    """Turns signals into `SystemExit`, so that no draft is left behind and no server running."""
    for name in "SIGTERM", "SIGHUP":
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            with suppress(ValueError):  # not in the main thread
                signal.signal(number, lambda got, _: sys.exit(128 + got))


def main() -> None:
    _unwind_on_signals()
    for stream in sys.stdout, sys.stderr:
        if reconfigure := getattr(stream, "reconfigure", None):
            # Windows would write to a pipe or a file in an old code page that lacks most letters.
            old_page = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
            reconfigure(encoding="utf-8" if old_page else None, errors="backslashreplace")
    cli(prog_name="formspec-anim")
