"""Ground a task, explore it and measure the distances to the goal."""

from importlib.util import find_spec

from pddlkit.errors import InputError, LimitError
from pddlkit.grounding.grounder import ground
from pddlkit.language.model import Task
from pddlkit.memory import MemoryBudget, collector_paused
from pddlkit.space.graph import CUT, MOST_STATES, Engine, ProgressCallback, count_flag
from pddlkit.space.system import TransitionSystem

NO_KERNEL = "the compiled kernel is not installed (it needs a C++20 compiler at install time)"


@collector_paused()
def build(
    task: Task,
    *,
    engine: str | None = None,
    max_states: int | None = None,
    max_memory: int | str | None = None,
    progress: ProgressCallback | None = None,
) -> TransitionSystem:
    """Every state that is reachable from the initial one, and every transition between them.

    `engine` is "native" or "python"; by default the first that is installed. At `max_states`, or
    when the process would hold more than `max_memory` (bytes, or a text such as "4G"), the result
    is a closed prefix with `complete` false. `LimitError` means that not even one state fits.
    `progress` is called about twenty times a second and may raise to cancel.
    """
    if max_states is not None and max_states < 1:
        raise InputError("the limit on states must be at least 1")
    chosen, budget = choose_engine(engine), MemoryBudget(max_memory)
    try:
        ground_task = ground(task, budget)
        graph = chosen.explore(
            ground_task, int(min(max_states or MOST_STATES, MOST_STATES)), budget, progress
        )
        complete = not count_flag(graph.flags, CUT)
        distances = chosen.goal_distances(graph, budget) if complete else None
    except MemoryError as error:
        raise LimitError("the system refused more memory") from error
    return TransitionSystem(task, ground_task, graph, distances, chosen)


def has_kernel() -> bool:
    return find_spec("pddlkit.space._kernel") is not None


def choose_engine(name: str | None = None) -> Engine:
    if name not in (None, "native", "python"):
        raise InputError(f"there is no engine '{name}'; choose 'native' or 'python'")
    if name != "python" and has_kernel():
        from pddlkit.space import native_engine

        return native_engine
    if name == "native":
        raise InputError(NO_KERNEL)
    from pddlkit.space import python_engine

    return python_engine
