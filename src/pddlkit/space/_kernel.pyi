from array import array
from collections.abc import Callable

class Program:
    def __init__(self, code: array[int]) -> None: ...

class StateIndex:
    def __init__(self, states: memoryview, width: int) -> None: ...
    def find(self, state: memoryview) -> int:
        """The state's number, or -1."""

def explore(
    program: Program,
    max_states: int,
    max_bytes: int,
    stop_at_goal: bool,
    report: Callable[[int, int, int], None] | None,
) -> tuple[memoryview, memoryview, memoryview, memoryview, memoryview, memoryview, bool]:
    """States, flags, offsets, targets, actions, layers, and whether memory ran out."""

def goal_mask(program: Program, states: memoryview) -> memoryview: ...
def goal_distances(
    offsets: memoryview, targets: memoryview, flags: memoryview, max_bytes: int
) -> memoryview: ...
def least_costs(
    offsets: memoryview, targets: memoryview, flags: memoryview, weights: memoryview
) -> tuple[memoryview, memoryview]: ...
def components(offsets: memoryview, targets: memoryview) -> memoryview: ...
