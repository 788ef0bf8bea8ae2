"""The client's part: it starts each step on all shards, and keeps the checkpoint."""

import os
from bisect import bisect_right
from functools import reduce
from itertools import accumulate

from pddlkit.errors import ToolError
from pddlkit.memory import MemoryBudget, Size
from pddlkit.space.array_files import Piece
from pddlkit.space.cluster.link import Shards, connected
from pddlkit.space.cluster.shard import Shard
from pddlkit.space.draft import Draft
from pddlkit.space.graph import Progress, ProgressCallback
from pddlkit.space.stored_build import Distances


def fill(
    draft: Draft,
    address: str,
    max_states: int,
    max_memory: Size | None,
    progress: ProgressCallback | None,
) -> Distances | None:
    """`max_memory` holds for each worker."""

    def report() -> None:
        if progress:
            progress(Progress(draft.found, draft.edges, len(draft.layers) - 1))

    depth = bisect_right(draft.layers, draft.expanded) - 1
    if draft.expanded < draft.found:  # shards work on whole layers
        draft.go_back_to(draft.layers[depth], [*draft.layers, draft.found][depth + 1])
    with connected(address) as client:
        shards = Shards(client, report)
        if max_memory is None and address.startswith("local:"):
            max_memory = MemoryBudget().limit // len(shards.addresses)
        try:
            shards.create(Shard, draft.ground, draft.files, max_memory)
            packings = shards.call("load", draft.expanded, draft.found, draft.mark(os.urandom(16)))
            if len(set(packings)) > 1:
                raise ToolError(
                    "the workers pack states differently; give them the same pddlkit and memory"
                )
            while draft.expanded < min(draft.found, max_states):
                _add_layer(draft, shards)
                report()
            return _distances(draft, shards) if draft.found <= max_states else None
        finally:
            shards.release()


def _add_layer(draft: Draft, shards: Shards) -> None:
    edges = shards.call("expand_layer")
    new_states = shards.call("count_new")
    first_states = list(accumulate(new_states, initial=draft.found))
    written = shards.call("write_layer", first_states, list(accumulate(edges, initial=draft.edges)))
    pieces = [(name, Piece(*piece)) for each in written for name, piece in each.items()]
    draft.commit(pieces, draft.layers + [draft.found] * any(new_states))


def _distances(draft: Draft, shards: Shards) -> Distances:
    draft.files.path("goal_distances").touch()
    reached, steps = sum(shards.call("reverse_edges", draft.found)), 0
    while reached:
        steps += 1
        reached = sum(shards.call("step_back", steps))
    pieces, dead_ends = zip(*shards.call("write_distances"), strict=True)
    return Distances(reduce(Piece.then, (Piece(*each) for each in pieces)), sum(dead_ends))
