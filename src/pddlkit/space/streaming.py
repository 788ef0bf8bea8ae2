"""Filling a store on one machine. Only the states and their table stay in memory."""

import mmap
import time
from array import array
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from pddlkit.memory import MemoryBudget
from pddlkit.space import _kernel
from pddlkit.space.array_files import HEADER_BYTES, Piece
from pddlkit.space.draft import GROWING, Draft
from pddlkit.space.graph import Progress, ProgressCallback, count_dead_ends
from pddlkit.space.packing import Packing, packed_program
from pddlkit.space.stored_build import Distances

_FIRST_EDGES = 1 << 10
_MOST_BYTES_HELD = 1 << 28
_WORDS_AT_ONCE = 1 << 18
_SECONDS_BETWEEN_CHECKPOINTS = 0.5
_BYTES_PER_STATE_FOR_DISTANCES = 6


def fill(
    draft: Draft,
    max_states: int,
    budget: MemoryBudget,
    threads: int,
    progress: ProgressCallback | None,
) -> Distances | None:
    is_whole = _explore(draft, max_states, budget, threads, progress)
    return _distances(draft, budget, threads) if is_whole else None


def _explore(
    draft: Draft,
    max_states: int,
    budget: MemoryBudget,
    threads: int,
    progress: ProgressCallback | None,
) -> bool:
    program, packing = packed_program(draft.ground, max_states, budget)
    room = budget.remaining()
    if draft.found * 8 * packing.words > room:
        raise MemoryError
    search = _kernel.Search(program, threads, max_states, False)
    for _, states in draft.files.parts("states", 0, draft.found):
        search.add_states(packing.encode(states.data))
    search.begin(draft.expanded, draft.edges, array("Q", draft.layers))
    # One part is written while the kernel fills the next. Early ones are small, so that there is
    # something to keep even if the disk is nearly full.
    in_writing = min(room // 8, _MOST_BYTES_HELD)
    most_edges = max(1, in_writing // (24 + 16 * packing.words))
    edges, due, more = min(_FIRST_EDGES, most_edges), 0.0, True
    written: Future[None] | None = None
    with ThreadPoolExecutor(1) as writer:
        while more:
            more = search.advance(room - in_writing, edges) and search.expanded < max_states
            if not more or search.held_edges >= edges or time.monotonic() > due:
                if written:
                    written.result()
                written = writer.submit(_append, draft, packing, search.take())
                edges, due = (
                    min(2 * edges, most_edges),
                    time.monotonic() + _SECONDS_BETWEEN_CHECKPOINTS,
                )
            if progress:
                progress(Progress(search.found, search.edges, search.depth))
        assert written
        written.result()
    if search.out_of_memory:
        raise MemoryError
    return draft.found <= max_states and not draft.has_cut_states()


def _append(draft: Draft, packing: Packing, arrays: tuple[memoryview, ...]) -> None:
    codes, flags, offsets, targets, actions, layers = arrays
    step, states = packing.words * max(1, _WORDS_AT_ONCE // packing.fact_words), Piece()
    for start in range(0, len(codes), step):
        part = packing.decode(codes[start : start + step])
        states = states.then(draft.files.write("states", draft.found + states.rows, part))
    others = zip(GROWING[1:], (flags, offsets[1:], targets, actions), strict=True)
    pieces = [
        (name, draft.files.write(name, draft.pieces[name].rows, part)) for name, part in others
    ]
    draft.commit([("states", states), *pieces], layers.tolist())


def _distances(draft: Draft, budget: MemoryBudget, threads: int) -> Distances:
    """Mapped pages count as resident, so they are let go as the sweeps pass if they do not fit."""
    room, needed = budget.remaining(), _BYTES_PER_STATE_FOR_DISTANCES * draft.found
    if needed > room:
        raise MemoryError
    maps, views = [], []
    for name in ("offsets", "targets", "flags"):
        with open(draft.files.path(name), "rb") as file:
            maps.append(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        rows, kind = draft.pieces[name].rows, draft.files.types[name]
        views.append(np.frombuffer(maps[-1], kind, rows, HEADER_BYTES).data)

    def let_go() -> None:
        if needed + sum(map(len, maps)) > room * 0.9 and hasattr(mmap, "MADV_DONTNEED"):
            for each in maps:
                each.madvise(mmap.MADV_DONTNEED)

    offsets, targets, flags = views
    distances = _kernel.goal_distances(offsets, targets, flags, threads, room, let_go)
    draft.files.path("goal_distances").touch()
    return Distances(draft.files.write("goal_distances", 0, distances), count_dead_ends(distances))
