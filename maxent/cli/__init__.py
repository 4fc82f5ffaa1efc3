"""The `phonofsa` command, which is made from the declarations in `maxent.commands`."""

from __future__ import annotations

import gc
import os
import sys

from fsa.errors import InputError


def main(arguments: list[str] | None = None) -> None:
    """Run a command. A user's mistake ends in one message and exit status 2."""
    # More threads gain little on these problems, and two runs at once would fight over the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from maxent.cli.app import app
    from maxent.cli.output import discard_output

    # A stream that the shell closed is None. Opened for reading, it fails if it is written to.
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    # Large files make millions of small objects and no cycles, so collecting often only costs.
    gc.set_threshold(200_000)
    # Output is UTF-8 whatever the locale, so that IPA survives a pipe.
    for stream in sys.stdout, sys.stderr:
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        app(arguments, prog_name="phonofsa")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except MemoryError:
        print("error: there is not enough memory; try a smaller job", file=sys.stderr)
        sys.exit(2)
    except BrokenPipeError:
        discard_output()
        sys.exit(141)
