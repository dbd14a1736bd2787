"""Which workers there are, and which of them may grade. They come and go at any time."""

import asyncio
import os
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from grader.core.errors import GraderFault, UserError
from grader.core.results import Isolation
from grader.core.text import cut_short, listings_by_reason
from grader.grading.remote.connection import call, call_on_all
from grader.grading.remote.messages import WorkerSetup, code_version, packed, unpacked

_POLL, _SECONDS_TO_ANSWER, _PATIENCE = 0.5, 30, 30


class Gone(Exception):
    """No worker that could have done it is left."""


class Workers:
    def __init__(self, client: Any, setup: WorkerSetup, warn: Callable[[str], None]) -> None:
        self._client, self._warn, self._patience = client, warn, _patience()
        self._token = secrets.token_hex(8)
        # As a task, it goes from worker to worker, and the scheduler can make it again.
        self._setup = client.submit(bytes, packed(setup), pure=False)
        self._threads: dict[str, int] = {}  # of all that are there now
        self._trials: dict[str, asyncio.Task[None]] = {}
        self._refused: dict[str, str] = {}
        self.admitted: dict[str, Isolation] = {}
        self.end = ""  # why there is no more hope of any
        self.changed = asyncio.Event()

    @property
    def ready(self) -> set[str]:
        return self._threads.keys() & self.admitted.keys()

    @property
    def on_trial(self) -> bool:
        return bool(self._threads.keys() - self.admitted.keys() - self._refused.keys())

    @property
    def threads(self) -> int:
        return sum(self._threads[each] for each in self.ready)

    def refusals(self) -> list[str]:
        refused = listings_by_reason(sorted(self._refused.items()))
        return [f"The worker {names} graded nobody. {why}" for why, names in refused.items()]

    async def watch(self) -> None:
        last_hope = time.monotonic()
        while not self.end:
            await self._look()
            for address in self._threads.keys() - self._trials.keys():
                self._trials[address] = asyncio.create_task(self._admit(address))
            if self.ready or self.on_trial:
                last_hope = time.monotonic()
            elif self._refused and not self.admitted:
                self._give_up(" ".join(self.refusals()))
            elif time.monotonic() - last_hope > self._patience:
                self._give_up(f"It has had no worker for {self._patience:g} seconds.")
            self.changed.set()
            await asyncio.sleep(_POLL)

    async def _look(self) -> None:
        try:
            self._threads = await asyncio.wait_for(self._client.nthreads(), _SECONDS_TO_ANSWER)
        except Exception:
            self._give_up("Its scheduler no longer answers.")

    def _give_up(self, reason: str) -> None:
        self._threads, self.end = {}, self.end or f"The cluster cannot go on. {reason}"

    async def _admit(self, address: str) -> None:
        try:
            answer = await self._ask({address}, "admit", code_version(), self._token, self._setup)
        except Gone:
            del self._trials[address]  # It may come back.
            return
        except (ImportError, AttributeError, TypeError):
            answer = f"It does not have grader {code_version()}. Install the same one there."
        except Exception as error:
            answer = f"It failed: {cut_short(repr(error), 200)}"
        if isinstance(answer, str):
            self._refused[address] = answer
            self._warn(f"The worker {address} cannot grade. {answer}")
        else:
            self.admitted[address] = unpacked(answer)
        self.changed.set()

    async def grade(self, among: set[str], work: bytes) -> Any:
        """When one of them dies, Dask itself gives its tasks to the others."""
        return unpacked(await self._ask(among, "grade", self._token, self._setup, work))

    async def _ask(self, among: set[str], name: str, *arguments: object) -> Any:
        try:
            return await self._outcome(call(self._client, among, name, *arguments), among)
        except Exception:
            await self._look()  # A scheduler that is lost shows first as a failed task.
            if self.end:
                raise Gone from None
            raise

    async def _outcome(self, future: Any, among: set[str]) -> Any:
        waiting = asyncio.ensure_future(future)
        try:
            while not (await asyncio.wait([waiting], timeout=_POLL))[0]:
                if among.isdisjoint(self._threads):
                    raise Gone
            if waiting.cancelled():
                raise GraderFault("The cluster cancelled it.")
            return waiting.result()
        finally:
            waiting.cancel()
            future.release()

    async def dismiss(self) -> None:
        """One that does not hear this tidies up by itself a little later."""
        for trial in self._trials.values():
            trial.cancel()
        with suppress(Exception):
            await asyncio.wait_for(call_on_all(self._client, "leave", self._token), 3)


def _patience() -> float:
    given = os.environ.get("GRADER_CLUSTER_PATIENCE") or str(_PATIENCE)
    if not given.isdecimal():
        raise UserError("GRADER_CLUSTER_PATIENCE is not a whole number.", "Give it in seconds.")
    return float(given)
