"""The way into Gymnasium, which is an optional dependency."""

from typing import Any

from pddlkit.errors import InputError
from pddlkit.extras import require_extra
from pddlkit.gym.catalog import GymTask
from pddlkit.gym.environment import Environment
from pddlkit.language.model import Task


def make_env(task: GymTask | Task, **options: Any) -> Any:
    """A Gymnasium environment. `options` go to `gymnasium.make`, such as `max_episode_steps`."""
    require_extra("gymnasium", "gymnasium")
    import gymnasium

    if not isinstance(task, GymTask | Task):
        raise InputError("expected a task from Benchmark.task or from pddlkit.load")
    environment = task.environment() if isinstance(task, GymTask) else Environment(task)

    spec = gymnasium.envs.registration.EnvSpec(
        "pddlkit/Task-v0", f"{__package__}.gymnasium_env:PddlEnv"
    )
    return gymnasium.make(spec, environment=environment, **options)
