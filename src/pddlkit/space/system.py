"""The transition system as users see it: facts and labels over the engine's arrays."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from pddlkit.errors import InputError
from pddlkit.grounding.ground_task import GroundTask
from pddlkit.language.diagnostics import counted
from pddlkit.language.model import Fact, Task
from pddlkit.language.source import FilePath
from pddlkit.language.writer import fact_text
from pddlkit.space.graph import (
    CUT,
    GOAL,
    Engine,
    Graph,
    count_dead_ends,
    count_flag,
    first_goal,
    pack,
    unpack,
)

if TYPE_CHECKING:
    from pddlkit.space.queries import Queries

Limit = Literal["states", "memory", "disk"]
StateFacts = tuple[Fact, ...]
"""The true facts of a state, sorted: static ones included, derived ones not."""


class TransitionSystem:
    """States are numbered breadth first from the initial state, which is 0.

    What an incomplete space cannot know is None.
    """

    stopped_at: Limit | None = None
    """The limit that `build` ran into, if it did."""

    def __init__(
        self,
        task: Task,
        ground_task: GroundTask,
        graph: Graph,
        goal_distances: memoryview | None,
        engine: Engine,
    ) -> None:
        self.task = task
        self.ground_task = ground_task
        self.graph = graph
        self.goal_distances = goal_distances
        self.backend = engine

    @property
    def engine(self) -> str:
        return self.backend.NAME

    @property
    def complete(self) -> bool:
        return self.goal_distances is not None

    @property
    def num_states(self) -> int:
        return len(self.graph.flags)

    @property
    def num_transitions(self) -> int:
        return len(self.graph.targets)

    @cached_property
    def num_goal_states(self) -> int:
        return count_flag(self.graph.flags, GOAL)

    @cached_property
    def num_cut_states(self) -> int:
        return count_flag(self.graph.flags, CUT)

    @cached_property
    def num_dead_ends(self) -> int | None:
        return None if self.goal_distances is None else count_dead_ends(self.goal_distances)

    @property
    def warnings(self) -> list[str]:
        """What grounding found that may surprise. Those of the files are in `task.warnings`."""
        missing = self.ground_task.undefined_costs
        more = f" and {len(missing) - 1} more" if missing[1:] else ""
        outcome = "an action whose cost is undefined does not apply"
        return [
            f":init has no value for {fact_text(term)}{more}; {outcome}" for term in missing[:1]
        ]

    @property
    def initial_state(self) -> StateFacts:
        return self.state(0)

    def summary(self) -> dict[str, int | bool | str | None]:
        """The figures that `pddlkit build --json` prints."""
        goal = first_goal(self.graph.flags)
        return {
            "states": self.num_states,
            "transitions": self.num_transitions,
            "goal_states": self.num_goal_states,
            "dead_ends": self.num_dead_ends,
            "shortest_plan": None if goal is None else self.depth(goal),
            "complete": self.complete,
            "cut_states": self.num_cut_states,
            "engine": self.engine,
        }

    def figures(self) -> dict[str, str]:
        """The summary in words."""
        summary = self.summary()
        steps, complete = summary["shortest_plan"], self.complete
        no_plan = "none" if complete else "unknown"
        return {
            "States": f"{self.num_states:,}{'' if complete else ' (incomplete)'}",
            "Transitions": f"{self.num_transitions:,}",
            "Goal states": f"{summary['goal_states']:,}",
            "Dead ends": f"{summary['dead_ends']:,}" if complete else "unknown",
            "Shortest plan": counted(steps, "step") if isinstance(steps, int) else no_plan,
        }

    def state(self, number: int) -> StateFacts:
        return tuple(sorted([*self.ground_task.static_facts, *self.changing_facts(number)]))

    def changing_facts(self, number: int) -> list[Fact]:
        """The state without the facts that all states share."""
        facts = self.ground_task.facts
        return [facts[bit] for bit in unpack(self.graph.packed(self._checked(number)))]

    def number_of(self, state: Iterable[Iterable[str]]) -> int | None:
        """The number of the state with exactly these facts, in any order, if there is one."""
        facts = set(map(tuple, state))
        changing = facts - self._static_facts
        if not self._static_facts <= facts or not changing <= self._fact_numbers.keys():
            return None
        return self._find(pack(self._fact_numbers[fact] for fact in changing))

    def successors(self, number: int) -> dict[str, int]:
        """From the label of each transition out of the state to the number of its target."""
        graph, actions = self.graph, self.ground_task.actions
        edges = range(graph.offsets[self._checked(number)], graph.offsets[number + 1])
        return {actions[graph.actions[edge]].label: graph.targets[edge] for edge in edges}

    def is_goal(self, number: int) -> bool:
        return bool(self.graph.flags[self._checked(number)] & GOAL)

    def is_cut(self, number: int) -> bool:
        """Whether some of the state's transitions are missing, since their targets are."""
        return bool(self.graph.flags[self._checked(number)] & CUT)

    def depth(self, number: int) -> int:
        return self.graph.depth(self._checked(number))

    def shortest_plan(self) -> list[str] | None:
        """The labels of a plan with the fewest steps; None if this space has no goal state."""
        goal = first_goal(self.graph.flags)
        return None if goal is None else self.path_to(goal)

    def path_to(self, number: int) -> list[str]:
        """The labels of a shortest path from the initial state."""
        actions = self.ground_task.actions
        return [actions[each].label for each in self.graph.actions_to(self._checked(number))]

    def as_mapping(self) -> Mapping[StateFacts, Mapping[str, StateFacts]]:
        """A read-only view from state to label to successor. States are made only on request."""
        return _StateMapping(self)

    def save(self, path: FilePath) -> None:
        """Write a store, which `pddlkit.open_space` opens. It replaces an older one atomically."""
        from pddlkit.space.store import save

        save(self, path)

    @cached_property
    def query(self) -> "Queries":
        """Questions about the whole space. They work on arrays and load numpy."""
        from pddlkit.space.queries import Queries

        return Queries(self)

    def arrays(self) -> dict[str, Any]:
        """The raw arrays as read-only numpy arrays, without a copy."""
        return self.query.arrays

    def to_networkx(self) -> Any:
        """A `MultiDiGraph` on state numbers, with the action's label as each edge's key."""
        from pddlkit.space.adapters import to_networkx

        return to_networkx(self)

    def to_scipy(self) -> Any:
        """A sparse matrix whose entry (s, t) is the number of transitions from s to t."""
        from pddlkit.space.adapters import to_scipy

        return to_scipy(self)

    def __repr__(self) -> str:
        extent = "" if self.complete else ", incomplete"
        size = f"{self.num_states:,} states, {self.num_transitions:,} transitions"
        return f"<TransitionSystem: {size}{extent}>"

    def _checked(self, number: int) -> int:
        if not 0 <= number < self.num_states:
            raise InputError(
                f"there is no state {number}; they run from 0 to {self.num_states - 1}"
            )
        return number

    @cached_property
    def _static_facts(self) -> frozenset[Fact]:
        return frozenset(self.ground_task.static_facts)

    @cached_property
    def _fact_numbers(self) -> dict[Fact, int]:
        return {fact: number for number, fact in enumerate(self.ground_task.facts)}

    @cached_property
    def _find(self) -> Callable[[int], int | None]:
        return self.backend.state_finder(self.graph)


class _StateMapping(Mapping[StateFacts, Mapping[str, StateFacts]]):
    def __init__(self, space: TransitionSystem) -> None:
        self._space = space

    def __getitem__(self, state: StateFacts) -> Mapping[str, StateFacts]:
        try:
            number = self._space.number_of(state)
        except TypeError:
            number = None
        if number is None:
            raise KeyError(state)
        return {label: self._space.state(n) for label, n in self._space.successors(number).items()}

    def __iter__(self) -> Iterator[StateFacts]:
        return map(self._space.state, range(len(self)))

    def __len__(self) -> int:
        return self._space.num_states

    def __repr__(self) -> str:
        return f"<mapping of {len(self):,} states>"
