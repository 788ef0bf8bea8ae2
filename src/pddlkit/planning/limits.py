"""The time and memory that one planning call may use."""

import time
from collections.abc import Callable

from pddlkit.errors import InputError, LimitError
from pddlkit.memory import MemoryBudget, format_size, parse_size, resident_bytes

DEFAULT_SECONDS = 60.0
DEFAULT_MEMORY = "4G"


class Limits(MemoryBudget):
    """Wherever the grounder or an engine asks for memory, the clock is read too."""

    def __init__(
        self, seconds: float, memory: int | str, cancelled: Callable[[], bool] = lambda: False
    ) -> None:
        if not 0 < seconds < 1e9:
            raise InputError(f"the time limit must be a positive number of seconds, not {seconds}")
        self.memory = parse_size(memory)
        super().__init__(min(MemoryBudget().limit, resident_bytes() + self.memory))
        self._seconds = seconds
        self._cancelled = cancelled
        self._deadline = time.monotonic() + seconds

    def seconds_left(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    def out_of_time(self) -> LimitError:
        return LimitError(f"the time limit of {self._seconds:g} s was reached")

    def out_of_memory(self) -> LimitError:
        return LimitError(f"the memory limit of {format_size(self.memory)} was reached")

    def check_time(self, _progress: object = None) -> None:
        if not self.seconds_left() or self._cancelled():
            raise self.out_of_time()

    def require(self, needed: int, purpose: str) -> None:
        self.check_time()
        if needed >= self.remaining():
            raise self.out_of_memory()
