"""Ground a task, explore it and measure the distances to the goal."""

from functools import partial

from pddlkit.errors import InputError, LimitError
from pddlkit.extras import require_extra
from pddlkit.grounding.grounder import ground
from pddlkit.language.model import Task
from pddlkit.language.source import FilePath
from pddlkit.memory import MemoryBudget, Size, collector_paused
from pddlkit.space.engines import NO_KERNEL as NO_KERNEL
from pddlkit.space.engines import choose_engine as choose_engine
from pddlkit.space.engines import has_kernel as has_kernel
from pddlkit.space.graph import CUT, MOST_STATES, Engine, ProgressCallback, count_flag, usable_cores
from pddlkit.space.system import TransitionSystem


def build(
    task: Task,
    *,
    engine: str | None = None,
    max_states: int | None = None,
    max_memory: int | str | None = None,
    progress: ProgressCallback | None = None,
    threads: int | None = None,
    store: FilePath | None = None,
    resume: bool = False,
    cluster: str | None = None,
) -> TransitionSystem:
    """Every state that is reachable from the initial one, and every transition between them.

    `engine` is "native" or "python"; by default the first that is installed. At `max_states`, or
    when the process would hold more than `max_memory` (bytes, or a text such as "4G"), the result
    is a closed prefix with `complete` false. `LimitError` means that not even one state fits.
    `progress` is called about twenty times a second and may raise to cancel. `threads` is by
    default the number of cores, and does not change the result.

    With `store`, edges go to that folder as they are found, what is finished is kept whatever
    stops the build, and `resume` carries on from it. `cluster` is the address of a Dask
    scheduler, or "local:N"; `max_memory` then holds for each worker.
    """
    for name, count in (("states", max_states), ("threads", threads)):
        if count is not None and count < 1:
            raise InputError(f"the limit on {name} must be at least 1")
    if resume and store is None:
        raise InputError("only a build into a store can be resumed; add -o NAME.space")
    chosen = choose_engine(engine or ("native" if resume or cluster is not None else None))
    if chosen.NAME != "native" and (resume or cluster is not None):
        raise InputError("resuming and clusters need the native engine")
    most, threads = int(min(max_states or MOST_STATES, MOST_STATES)), threads or usable_cores()
    try:
        if cluster is not None:
            return _on_cluster(task, cluster, store, resume, most, max_memory, progress)
        budget = MemoryBudget(max_memory)
        if store is not None and chosen.NAME == "native":
            from pddlkit.space import stored_build, streaming

            fill = partial(
                streaming.fill, max_states=most, budget=budget, threads=threads, progress=progress
            )
            with collector_paused():
                return stored_build.build_stored(
                    task, ground(task, budget), store, resume, most, fill
                )
        space = _in_memory(task, chosen, most, budget, threads, progress)
    except MemoryError as error:
        raise LimitError("the system refused more memory") from error
    if store is not None:
        space.save(store)
    return space


@collector_paused()
def _in_memory(
    task: Task,
    engine: Engine,
    max_states: int,
    budget: MemoryBudget,
    threads: int,
    progress: ProgressCallback | None,
) -> TransitionSystem:
    ground_task = ground(task, budget)
    graph = engine.explore(ground_task, max_states, budget, progress, threads=threads)
    complete = not count_flag(graph.flags, CUT)
    distances = engine.goal_distances(graph, budget, threads) if complete else None
    space = TransitionSystem(task, ground_task, graph, distances, engine)
    if not complete:
        space.stopped_at = "memory" if graph.out_of_memory else "states"
    return space


def _on_cluster(
    task: Task,
    address: str,
    store: FilePath | None,
    resume: bool,
    max_states: int,
    max_memory: Size | None,
    progress: ProgressCallback | None,
) -> TransitionSystem:
    require_extra("distributed", "cluster")
    from tempfile import TemporaryDirectory

    from pddlkit.space.cluster import coordinator
    from pddlkit.space.stored_build import build_stored

    fill = partial(
        coordinator.fill,
        address=address,
        max_states=max_states,
        max_memory=max_memory,
        progress=progress,
    )
    run = partial(
        build_stored,
        task,
        ground(task, MemoryBudget(max_memory)),
        resume=resume,
        max_states=max_states,
        fill=fill,
    )
    if store is not None:
        return run(store)
    with TemporaryDirectory(
        ignore_cleanup_errors=True
    ) as folder:  # what is mapped outlives its name
        try:
            return run(f"{folder}/result.space")
        except BaseException as error:
            error.__notes__ = []  # nothing is kept after all
            raise
