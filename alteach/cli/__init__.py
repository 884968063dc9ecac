"""The `alteach` command. Each module here adds one subcommand, with its `run`."""

import argparse
import io
import sys
from collections.abc import Sequence

__all__ = ["main"]


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and return the exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # its encoding may lack a letter
    try:
        options = _parser().parse_args(arguments)
        return options.run(options) or 0
    except (ValueError, OSError) as error:
        print(f"alteach: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    # Loaded here, so that a Ctrl-C in the seconds that it takes is caught too.
    from importlib.metadata import version

    from alteach.cli import compare, reproduce

    parser = argparse.ArgumentParser(
        prog="alteach", description="Pool-based active learning."
    )
    parser.add_argument("--version", action="version", version=version("alteach"))
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in (compare, reproduce):
        command.add_parser(subparsers)
    return parser
