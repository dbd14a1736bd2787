"""Reaching a Dask scheduler, and calling on its workers."""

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
# As text, so that the scheduler needs no grader, and a worker without ours can say so.
_WORKER_MODULE = "grader.grading.remote.worker"
_CALL = f"getattr(__import__('importlib').import_module({_WORKER_MODULE!r}), name)(*arguments)"


def require_scheduler(address: str) -> None:
    if sys.platform == "win32":  # Its paths would mean nothing to a worker.
        raise UserError(
            "--cluster does not work from Windows.", "Run it in WSL, or on the cluster."
        )

    async def reach() -> None:
        async with connected(address):
            pass

    asyncio.run(reach())


@asynccontextmanager
async def connected(address: str) -> AsyncIterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        fix = "Install the grader with its extra: pip install '.[cluster]' in its folder."
        raise UserError("--cluster needs Dask, which is not installed.", fix) from None
    # What matters of all that they say is told in our own words.
    logging.disable()
    warnings.simplefilter("ignore")
    client: Any = None
    try:
        try:
            client = Client(address, timeout=_SECONDS_TO_CONNECT, asynchronous=True)
            await asyncio.wait_for(client, _SECONDS_TO_CONNECT + 1)
        except Exception as error:
            raise _unreachable(address, error) from None
        yield client
    finally:
        with suppress(Exception):
            await asyncio.wait_for(client.close(), _SECONDS_TO_CONNECT)


def _unreachable(address: str, error: BaseException) -> UserError:
    while error.__cause__:
        error = error.__cause__
    return UserError(
        f"the Dask scheduler at {quote(address, 200)} cannot be reached.",
        "Give the address that `dask scheduler` prints, such as tcp://10.0.0.5:8786. "
        "For tls://, Dask's settings must name your certificate and key.",
        detail=cut_short(str(error) or "It does not answer.", 300),
    )


def call(client: Any, workers: Iterable[str], name: str, *arguments: object) -> Any:
    """Have one of these workers call a function of `worker`, and return Dask's future."""
    names = {"name": name, "arguments": list(arguments)}
    return client.submit(eval, _CALL, names, workers=list(workers), pure=False)


async def call_on_all(client: Any, name: str, *arguments: object) -> None:
    """At once, even where every thread is busy."""
    await client.run(eval, _CALL, {"name": name, "arguments": arguments}, on_error="ignore")
