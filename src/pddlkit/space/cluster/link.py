"""Calls from the client to all shards, and from one shard straight to another."""

import logging
import uuid
from collections.abc import Awaitable, Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager, suppress
from threading import Thread
from typing import Any

import dask.config
from distributed import Client, LocalCluster

from pddlkit.errors import InputError, PddlkitError, ToolError

MOST_LOCAL_WORKERS = 256
_SECONDS_TO_CONNECT = 15
_SECONDS_BETWEEN_ROLL_CALLS = 0.5
_PREFIX = "pddlkit_"
_LOCAL_SETTINGS = {
    "distributed.scheduler.worker-ttl": "60s",
    "distributed.comm.timeouts.connect": "10s",
    "distributed.worker.profile.enabled": False,
}

Peer = Callable[..., Awaitable[Any]]
"""Takes the name of a shard's method, and its arguments."""


class WorkerOSError(Exception):
    """A worker's own failure to write, as opposed to a broken connection."""


@contextmanager
def connected(address: str) -> Iterator[Any]:
    kind, _, count = address.partition(":")
    if kind == "local" and not (count.isdecimal() and 0 < int(count[:9]) <= MOST_LOCAL_WORKERS):
        raise InputError(f"write local:N with N from 1 to {MOST_LOCAL_WORKERS}, not '{address}'")
    with ExitStack() as stack:
        try:
            cluster: Any = stack.enter_context(_local(int(count))) if kind == "local" else address
            client = Client(cluster, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise ToolError(f"cannot reach the cluster {address}: {error}") from error
        stack.callback(_quietly, client.close)
        yield client


@contextmanager
def _local(workers: int) -> Iterator[Any]:
    with dask.config.set(_LOCAL_SETTINGS):
        cluster = LocalCluster(
            host="127.0.0.1",
            processes=True,
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=0,
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.CRITICAL,
        )
        try:
            yield cluster
        finally:
            _quietly(cluster.close)


def _quietly(close: Callable[..., object]) -> None:
    with suppress(Exception):  # after a lost worker, and the first error says more
        close(timeout=10)


class Shards:
    """One object on each worker that the cluster has now. Workers that join later are not used."""

    def __init__(self, client: Any, while_waiting: Callable[[], None]) -> None:
        self._client, self._while_waiting = client, while_waiting
        self._run = _PREFIX + uuid.uuid4().hex
        self.addresses = sorted(client.nthreads())
        if not self.addresses:
            raise ToolError("the cluster has no workers")

    def create(self, key: str, make: Callable[..., object], *arguments: object) -> None:
        """`make` gets the shard's index and its peers first. An abandoned run's shards with the
        same key are dropped."""
        self._on_all(_create, self.addresses, key, make, arguments)

    def call(self, method: str, *arguments: object) -> list[Any]:
        return self._on_all(_call, method, arguments)

    def release(self) -> None:
        with suppress(Exception):
            present = sorted(self._client.nthreads().keys() & self.addresses)
            self._client.run(
                _release, self._run, workers=present, on_error="ignore", callback_timeout=5
            )

    def _on_all(self, function: Callable[..., object], *arguments: object) -> list[Any]:
        answer: Future[dict[str, Any]] = Future()

        def ask() -> None:
            try:
                answer.set_result(
                    self._client.run(function, self._run, *arguments, workers=self.addresses)
                )
            except BaseException as error:
                answer.set_exception(error)

        Thread(target=ask, daemon=True).start()
        while not wait([answer], _SECONDS_BETWEEN_ROLL_CALLS).done:
            self._call_the_roll()
            self._while_waiting()
        match answer.exception():
            case None:
                return [answer.result()[address] for address in self.addresses]
            case WorkerOSError(args=details):
                raise OSError(*details)
            case MemoryError() | PddlkitError() as error:
                raise error
            case error:
                self._call_the_roll()
                raise ToolError(f"a worker was lost or failed: {error!r:.300}") from error

    def _call_the_roll(self) -> None:
        try:
            lost = set(self.addresses) - self._client.nthreads().keys()
        except Exception as error:
            raise ToolError(f"the cluster's scheduler was lost: {error!r:.300}") from error
        if lost:
            raise ToolError(f"the worker {min(lost)} was lost")


async def _create(
    run: str,
    addresses: Sequence[str],
    key: str,
    make: Callable[..., object],
    arguments: tuple[object, ...],
    dask_worker: Any,
) -> None:
    def peer(address: str) -> Peer:
        async def call(method: str, *values: object) -> Any:
            if address == dask_worker.address:
                return await handle(method, values)
            return await getattr(dask_worker.rpc(address), run)(method=method, values=values)

        return call

    async def handle(method: str, values: Sequence[object]) -> Any:
        return await getattr(shard, method)(*values)

    for name, handler in list(dask_worker.handlers.items()):
        if name.startswith(_PREFIX) and handler.key == key:
            del dask_worker.handlers[name]
    shard = make(addresses.index(dask_worker.address), list(map(peer, addresses)), *arguments)
    handle.key = key  # type: ignore[attr-defined]
    dask_worker.handlers[run] = handle


async def _call(run: str, method: str, arguments: tuple[object, ...], dask_worker: Any) -> Any:
    return await dask_worker.handlers[run](method, arguments)


async def _release(run: str, dask_worker: Any) -> None:
    await dask_worker.handlers.pop(run)("close", ())
