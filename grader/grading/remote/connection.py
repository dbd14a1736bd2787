"""This module connects to a Dask scheduler and calls functions on its workers."""

import asyncio
import logging
import sys
import warnings
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from typing import Any

from grader.core.errors import UserError
from grader.core.text import cut_short, quote

_SECONDS_TO_CONNECT = 4
# The call is sent as text, so that the scheduler needs no grader, and so that a worker without
# this version of the grader can report that.
_WORKER_MODULE = "grader.grading.remote.worker"
_CALL = f"getattr(__import__('importlib').import_module({_WORKER_MODULE!r}), name)(*arguments)"


def require_scheduler(address: str) -> None:
    """Raise a `UserError` unless a Dask scheduler answers at this address."""
    if sys.platform == "win32":  # Windows paths would mean nothing to a worker.
        raise UserError(
            "--cluster does not work from Windows.", "Run it in WSL, or on the cluster."
        )

    async def try_to_connect() -> None:
        async with connect(address):
            pass

    asyncio.run(try_to_connect())


@asynccontextmanager
async def connect(address: str) -> AsyncIterator[Any]:
    """Connect to the scheduler, and yield an asynchronous Dask client."""
    try:
        from distributed import Client
    except ImportError:
        fix = "In the grader's folder, run pip install '.[cluster]'."
        raise UserError("--cluster needs Dask, which is not installed.", fix) from None
    # Dask logs and warns a lot. We report what matters in our own words.
    logging.disable()
    warnings.simplefilter("ignore")
    client: Any = None
    try:
        try:
            client = Client(address, timeout=_SECONDS_TO_CONNECT, asynchronous=True)
            await asyncio.wait_for(client, _SECONDS_TO_CONNECT + 1)
        except Exception as error:
            raise _unreachable_error(address, error) from None
        yield client
    finally:
        with suppress(Exception):
            await asyncio.wait_for(client.close(), _SECONDS_TO_CONNECT)


def _unreachable_error(address: str, error: BaseException) -> UserError:
    while error.__cause__:
        error = error.__cause__
    return UserError(
        f"the Dask scheduler at {quote(address, 200)} cannot be reached.",
        "Give the address that `dask scheduler` prints, such as tcp://10.0.0.5:8786. "
        "For tls://, Dask's settings must name your certificate and key.",
        detail=cut_short(str(error) or "It does not answer.", 300),
    )


def call(client: Any, workers: Iterable[str], name: str, *arguments: object) -> Any:
    """Have one of these workers call a function of `worker.py`, and return Dask's future."""
    names = {"name": name, "arguments": list(arguments)}
    return client.submit(eval, _CALL, names, workers=list(workers), pure=False)


async def call_on_all(client: Any, name: str, *arguments: object) -> None:
    """Call a function of `worker.py` on every worker at once, even if its threads are busy."""
    await client.run(eval, _CALL, {"name": name, "arguments": arguments}, on_error="ignore")
