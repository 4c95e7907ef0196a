"""Thin commands over the Python API. Nothing heavy is imported until a command runs."""

import atexit
import errno
import gc
import io
import logging
import os
import sys
from typing import Annotated

import typer

from tlp_neo.cli import browser, corrections, data, db, experts, forecasts, harvest, jobs, lists, report, snapshots
from tlp_neo.cli.interrupts import interruptible
from tlp_neo.cli.spinner import spinning
from tlp_neo.errors import TlpError
from tlp_neo.progress import log
from tlp_neo.rows import printable

app = typer.Typer(
    help="Forecast research collaboration from a time-stamped Neo4j graph. Try `tlp demo` first.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would show local variables, passwords among them
    rich_markup_mode=None,
)
app.add_typer(data.app)
app.add_typer(corrections.app)
app.add_typer(forecasts.app)
app.add_typer(lists.app)
app.add_typer(harvest.app, name="harvest")
app.add_typer(experts.app)
app.add_typer(snapshots.app)
app.add_typer(report.app)
app.add_typer(jobs.app)
db.app.add_typer(browser.app)
app.add_typer(db.app, name="db")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"tlp-neo {version('tlp-neo')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


class _ToStandardError(logging.Handler):
    """Looks the stream up for each line, since a progress bar replaces it while it shows."""

    def emit(self, record: logging.LogRecord) -> None:
        print(printable(record.getMessage()), file=sys.stderr)


def main() -> None:
    log.handlers = [_ToStandardError()]
    log.setLevel(logging.INFO)
    log.propagate = False
    logging.getLogger("neo4j").addHandler(logging.NullHandler())
    # Imports and loads make millions of objects and few cycles: collecting less often saves time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # or Python would search them all again as it ends
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Arrow's own pool keeps what NumPy could reuse
    if sys.platform == "darwin":  # which allows 256 open files, about as many as a large model has mapped arrays
        import resource

        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 4096), most))
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        # As in --output. Windows would use a code page that lacks most names.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        with interruptible(), spinning():
            app()
    except BrokenPipeError:  # as after `| head`; without this, Python reports it again on exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (TlpError, OSError) as error:
        full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        log.error(f"Error: {error}{'. Make room on the disk, and run the command again.' * full}")
        sys.exit(1)
