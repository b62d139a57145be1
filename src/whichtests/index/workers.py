"""Spreads work on files over all cores."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_Result = TypeVar("_Result")
_BATCH = 4
_MAX_BATCHES = 2000
"""Their numbers must fit into a pipe of one page."""
_FILES_PER_WORKER = 24


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def worker_count(files: int) -> int:
    # A program that uses us as a library may have threads, and a fork would copy their locks as they are held.
    may_fork = hasattr(os, "fork") and threading.active_count() == 1
    return max(1, min(cores(), files // _FILES_PER_WORKER)) if may_fork else 1


def in_parallel(work: Callable[[str], _Result], paths: Sequence[str]) -> Iterator[tuple[str, _Result]]:
    """In any order. Workers are forks, so `work` sees all that is in memory, but must not use the database."""
    done: set[str] = set()
    if (count := worker_count(len(paths))) > 1:
        for path, result in _forked(work, paths, count):
            done.add(path)
            yield path, result
    # What a worker failed at is redone here, where its error can be raised.
    yield from ((path, work(path)) for path in paths if path not in done)


def _forked(work: Callable[[str], _Result], paths: Sequence[str], count: int) -> Iterator[tuple[str, _Result]]:
    from multiprocessing.connection import Pipe, wait

    size = max(_BATCH, -(-len(paths) // _MAX_BATCHES))
    batches = [paths[start : start + size] for start in range(0, len(paths), size)]
    # Each worker takes the next batch's number from a pipe, so that none idles while another has work left.
    tickets, filling = os.pipe()
    os.write(filling, b"".join(number.to_bytes(2) for number in range(len(batches))))
    os.close(filling)
    mine = (batches[int.from_bytes(ticket)] for ticket in iter(lambda: os.read(tickets, 2), b""))
    pipes: list[Any] = []
    children = []
    try:
        for _ in range(count):
            reading, writing = Pipe(duplex=False)
            pipes.append(reading)
            if (child := os.fork()) == 0:
                _serve(work, mine, writing, pipes)
            children.append(child)
            writing.close()
        while waiting := [pipe for pipe in pipes if not pipe.closed]:
            ready: list[Any] = wait(waiting)
            for pipe in ready:
                try:
                    yield from pipe.recv()
                except (EOFError, OSError):
                    pipe.close()
    finally:
        os.close(tickets)
        for pipe in pipes:
            pipe.close()
        for child in children:
            os.waitpid(child, 0)


def _serve(work: Callable[[str], Any], batches: Iterable[Sequence[str]], out: "Connection", others: list[Any]) -> None:
    """A worker holds no reading end, so it dies at its next write once the parent is gone."""
    try:
        for pipe in others:
            pipe.close()
        for batch in batches:
            out.send([(path, work(path)) for path in batch])
    finally:
        os._exit(0)
