"""The `reseed` command. Each module here is one subcommand, with `add_arguments` and `run`."""

import argparse
import builtins
import gc
import os
import sys
import threading
from collections.abc import Sequence
from importlib import import_module

from reseed._version import __version__
from reseed.errors import NO_MEMORY, FitError, InputError

COMMANDS = {
    "audit": "print the groups and their verdicts",
    "inspect": "say how a file was read",
    "report": "write the maps and verdicts as one HTML file",
    "site": "write the lessons as pages that need no server",
}
_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    name = words.pop(0) if words and words[0] in COMMANDS else "serve"
    try:
        if name == "serve" and not {"-h", "--help", "--version"} & set(words):  # before the long imports
            if arguments is None:
                gc.set_threshold(1_000_000)  # imports leave little garbage; the server sets it again
            import_module("reseed.maps.tsne.head_start").compile_in_child()
        command = import_module(f"reseed.cli.{name}")
        others = "".join(f"\n  reseed {other:8} {summary}" for other, summary in COMMANDS.items())
        parser = argparse.ArgumentParser(
            prog="reseed" if name == "serve" else f"reseed {name}",
            description=command.__doc__,
            epilog=f"other commands:{others}" if name == "serve" else None,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,  # an abbreviation would break when a later flag shares it
        )
        parser.add_argument("--version", action="version", version=f"reseed {__version__}")
        command.add_arguments(parser)
        if hasattr(sys.stdout, "reconfigure"):
            sys.stdout.reconfigure(errors="backslashreplace")  # labels may not fit the terminal's encoding
        command.run(parser.parse_args(words))
        sys.stdout.flush()
    except (InputError, FitError) as error:
        print(f"reseed: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        if arguments is None:
            _exit_soon()
        return _INTERRUPTED
    except MemoryError:
        print(f"reseed: {NO_MEMORY}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # as in `reseed audit words | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _exit_soon() -> None:
    """Python would wait for threads that are inside the compiler or a library, for seconds."""
    if not sys.flags.interactive and not hasattr(builtins, "get_ipython"):  # there the session goes on
        timer = threading.Timer(0.7, os._exit, [_INTERRUPTED])
        timer.daemon = True
        timer.start()
