"""The compiled engine. Importing this fails where the kernel was not built."""

from array import array
from collections.abc import Callable, Collection
from dataclasses import replace

from pddlkit.grounding.ground_task import GroundCondition, GroundTask
from pddlkit.memory import MemoryBudget
from pddlkit.space import _kernel
from pddlkit.space.graph import Graph, Progress, ProgressCallback

NAME = "native"

_KERNEL_BYTES_PER_INTEGER = 24
_KERNEL_BYTES_FIXED = 2 << 20


def explore(
    task: GroundTask,
    max_states: int,
    budget: MemoryBudget,
    progress: ProgressCallback | None,
    stop_at_goal: bool = False,
) -> Graph:
    code = encode(task)
    budget.require(len(code) * _KERNEL_BYTES_PER_INTEGER, "starting the search")
    program = _kernel.Program(code)
    room = max(0, budget.remaining() - 8 * len(code) - _KERNEL_BYTES_FIXED)  # its own tables
    report = (lambda *counts: progress(Progress(*counts))) if progress else None
    return Graph(*_kernel.explore(program, max_states, room, stop_at_goal, report))


def goal_mask(task: GroundTask, graph: Graph) -> memoryview:
    return _kernel.goal_mask(_kernel.Program(encode(replace(task, actions=()))), graph.states)


def goal_distances(graph: Graph, budget: MemoryBudget) -> memoryview:
    return _kernel.goal_distances(graph.offsets, graph.targets, graph.flags, budget.remaining())


def least_costs(graph: Graph, weights: memoryview) -> tuple[memoryview, memoryview]:
    return _kernel.least_costs(graph.offsets, graph.targets, graph.flags, weights)


def components(graph: Graph) -> memoryview:
    return _kernel.components(graph.offsets, graph.targets)


def state_finder(graph: Graph) -> Callable[[int], int | None]:
    index = _kernel.StateIndex(graph.states, graph.width)

    def find(state: int) -> int | None:
        number = index.find(memoryview(state.to_bytes(8 * graph.width, "little")).cast("Q"))
        return None if number < 0 else number

    return find


def encode(task: GroundTask) -> "array[int]":
    """The task as the kernel reads it. `[x]` is a count followed by that many `x`.

    program   = facts derived_facts [initial] [[condition]] condition [[rule]] [action]
    condition = [positive] [negative] [disjunction]
    rule      = head condition [fact of the same stratum that it needs]
    action    = condition [add] [delete] [condition [add] [delete]]

    In a rule, derived facts outside the condition are counted from the first derived one.
    """
    stored = len(task.facts)
    code = array("I", (stored, len(task.derived_facts)))

    def lists(*numbers: Collection[int]) -> None:
        for each in numbers:
            code.append(len(each))
            code.extend(each)

    def conditions(each: Collection[GroundCondition]) -> None:
        code.append(len(each))
        for condition in each:
            lists(*condition)

    lists(task.initial)
    code.append(len(task.disjunctions))
    for alternatives in task.disjunctions:
        conditions(alternatives)
    lists(*task.goal)
    code.append(len(task.strata))
    for rules in task.strata:
        heads = {rule.head for rule in rules}
        code.append(len(rules))
        for rule in rules:
            code.append(rule.head - stored)
            lists(*rule.body, [fact - stored for fact in task.positive_facts([rule.body]) & heads])
    code.append(len(task.actions))
    for action in task.actions:
        lists(*action.precondition, action.adds, action.deletes)
        code.append(len(action.conditional))
        for effect in action.conditional:
            lists(*effect.condition, effect.adds, effect.deletes)
    return code
