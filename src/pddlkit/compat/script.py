"""What the two scripts share: their arguments, and errors without a traceback."""

import os
import sys
from collections.abc import Callable

from pddlkit.errors import LimitError, PddlkitError


def run(script: Callable[[str, str], None]) -> int:
    """Call the script with the domain and problem on the command line; return the exit status."""
    if len(sys.argv) != 3:
        print(f"usage: python {sys.argv[0]} DOMAIN PROBLEM", file=sys.stderr)
        return 2
    try:
        script(sys.argv[1], sys.argv[2])
        sys.stdout.flush()
    except PddlkitError as error:
        print(error, file=sys.stderr)
        return 3 if isinstance(error, LimitError) else 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os._exit(141)
    return 0
