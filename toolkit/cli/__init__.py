"""The command line: a thin layer over the Python calls."""

import os
import sys
from collections.abc import Sequence

from toolkit.cli.arguments import parse
from toolkit.cli.destinations import check_destinations
from toolkit.cli.messages import notes_on_stderr, tell, with_flags
from toolkit.cli.output import deliver
from toolkit.errors import ToolkitError


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. Results go to stdout, and all else to stderr."""
    try:
        options = parse(arguments)
        check_destinations(options)
        with notes_on_stderr(vars(options)):
            deliver(options.run(options), options)
    except BrokenPipeError:  # as under `| head`; keep the exit from flushing into the closed pipe
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ToolkitError, OSError, MemoryError) as error:
        message = with_flags(error.note if isinstance(error, ToolkitError) else str(error))
        tell(f"toolkit: error: {' '.join(message.splitlines()) or 'out of memory'}")
        return 2
    except KeyboardInterrupt:
        tell("toolkit: interrupted")
        return 130
    return 0
