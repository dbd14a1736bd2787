"""This module tracks the cluster's workers, which may join or leave at any time."""

import asyncio
import os
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from grader.core.class_results import Isolation
from grader.core.errors import GraderFault, UserError
from grader.core.text import cut_short, listings_by_reason
from grader.grading.remote.connection import call, call_on_all
from grader.grading.remote.messages import WorkerSetup, code_version, pack, unpack

_POLL_SECONDS = 0.5
_SECONDS_TO_ANSWER = 30
_PATIENCE = 30  # seconds to wait while the cluster has no worker


class WorkersGone(Exception):
    """This means that no worker is left that could run the task."""


class Workers:
    """`Workers` tests each worker that joins, and sends tasks to those that can grade."""

    def __init__(self, client: Any, setup: WorkerSetup, warn: Callable[[str], None]) -> None:
        self._client, self._warn, self._patience = client, warn, _read_patience()
        self._token = secrets.token_hex(8)
        # The setup is a task, so that workers copy it from each other and Dask can recreate it.
        self._setup = client.submit(bytes, pack(setup), pure=False)
        self._threads: dict[str, int] = {}  # the thread count of each connected worker
        self._admissions: dict[str, asyncio.Task[None]] = {}
        self._refused: dict[str, str] = {}
        self.admitted: dict[str, Isolation] = {}
        self.failure = ""  # why the cluster cannot be used any more, if so
        self.changed = asyncio.Event()

    @property
    def ready(self) -> set[str]:
        """Return the addresses of the connected workers that may grade."""
        return self._threads.keys() & self.admitted.keys()

    @property
    def has_pending(self) -> bool:
        """Return True if a connected worker has been neither admitted nor refused yet."""
        return bool(self._threads.keys() - self.admitted.keys() - self._refused.keys())

    @property
    def threads(self) -> int:
        """Return the number of threads that the ready workers have together."""
        return sum(self._threads[address] for address in self.ready)

    def refusals(self) -> list[str]:
        """Return notes that say which workers were refused, and why."""
        refused = listings_by_reason(sorted(self._refused.items()))
        return [f"The worker {names} graded nobody. {reason}" for reason, names in refused.items()]

    async def watch(self) -> None:
        """Poll the scheduler and test new workers, until the cluster cannot be used any more."""
        last_seen = time.monotonic()
        while not self.failure:
            await self._refresh()
            for address in self._threads.keys() - self._admissions.keys():
                self._admissions[address] = asyncio.create_task(self._admit(address))
            if self.ready or self.has_pending:
                last_seen = time.monotonic()
            elif self._refused and not self.admitted:
                self._give_up(" ".join(self.refusals()))
            elif time.monotonic() - last_seen > self._patience:
                self._give_up(f"It has had no worker for {self._patience:g} seconds.")
            self.changed.set()
            await asyncio.sleep(_POLL_SECONDS)

    async def _refresh(self) -> None:
        try:
            self._threads = await asyncio.wait_for(self._client.nthreads(), _SECONDS_TO_ANSWER)
        except Exception:
            self._give_up("Its scheduler no longer answers.")

    def _give_up(self, reason: str) -> None:
        self._threads = {}
        self.failure = self.failure or f"The cluster cannot go on. {reason}"

    async def _admit(self, address: str) -> None:
        try:
            answer = await self._call({address}, "admit", code_version(), self._token, self._setup)
        except WorkersGone:
            del self._admissions[address]  # Test the worker again if it comes back.
            return
        except (ImportError, AttributeError, TypeError):
            answer = f"It does not have grader {code_version()}. Install the same one there."
        except Exception as error:
            answer = f"It failed: {cut_short(repr(error), 200)}"
        if isinstance(answer, str):
            self._refused[address] = answer
            self._warn(f"The worker {address} cannot grade. {answer}")
        else:
            self.admitted[address] = unpack(answer)
        self.changed.set()

    async def grade(self, addresses: set[str], payload: bytes) -> Any:
        """Grade a submission on one of these workers. If it dies, Dask uses another of them."""
        return unpack(await self._call(addresses, "grade", self._token, self._setup, payload))

    async def _call(self, addresses: set[str], name: str, *arguments: object) -> Any:
        try:
            return await self._wait_for(call(self._client, addresses, name, *arguments), addresses)
        except Exception:
            await self._refresh()  # A failed task may be the first sign of a lost scheduler.
            if self.failure:
                raise WorkersGone from None
            raise

    async def _wait_for(self, future: Any, addresses: set[str]) -> Any:
        waiting = asyncio.ensure_future(future)
        try:
            while True:
                done, _ = await asyncio.wait([waiting], timeout=_POLL_SECONDS)
                if done:
                    break
                if addresses.isdisjoint(self._threads):
                    raise WorkersGone
            if waiting.cancelled():
                raise GraderFault("The cluster cancelled the task.")
            return waiting.result()
        finally:
            waiting.cancel()
            future.release()

    async def release(self) -> None:
        """Tell the workers that grading has ended. One that misses this cleans up when idle."""
        for admission in self._admissions.values():
            admission.cancel()
        with suppress(Exception):
            await asyncio.wait_for(call_on_all(self._client, "finish", self._token), 3)


def _read_patience() -> float:
    given = os.environ.get("GRADER_CLUSTER_PATIENCE") or str(_PATIENCE)
    if not given.isdecimal():
        raise UserError("GRADER_CLUSTER_PATIENCE is not a whole number.", "Give it in seconds.")
    return float(given)
