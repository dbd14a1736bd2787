"""This module ends a forked process of the sandbox that fails, and passes on the cause."""

import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def exit_on_error() -> Iterator[None]:
    """If the block raises, write one line for `ForkServer.last_error`, and exit with status 1.

    A forked process must never return into its parent's code.
    """
    try:
        yield
    except BaseException as error:
        try:
            if isinstance(error, Exception):
                os.write(2, _describe(error).encode(errors="replace"))
        finally:
            os._exit(1)


def _describe(error: Exception) -> str:
    """Return the error's type and place. Only the system's own text is sure to hold no case."""
    trace, lines = error.__traceback__, dict[str, int]()
    while trace:  # The traceback module may be unreadable, once the process has given up root.
        file = os.path.basename(trace.tb_frame.f_code.co_filename)
        lines.pop(file, None)
        lines[file] = trace.tb_lineno
        trace = trace.tb_next
    # The innermost file is often a wrapper, so its caller is named too.
    places = ", ".join(f"{file}:{line}" for file, line in list(lines.items())[-2:])
    reason = f": {error.strerror}" if isinstance(error, OSError) else ""
    return f"{type(error).__name__}{reason} (at {places})\n"
