"""The way into Gymnasium, which is an optional dependency."""

from typing import Any

from pddlkit.extras import require_extra
from pddlkit.gym.catalog import GymTask
from pddlkit.gym.environment import Environment
from pddlkit.language.model import Task


def make_env(task: GymTask | Task, **options: Any) -> Any:
    """A Gymnasium environment. `options` go to `gymnasium.make`, such as `max_episode_steps`."""
    require_extra("gymnasium", "gymnasium")
    import gymnasium

    from pddlkit.gym.gymnasium_env import PddlEnv

    environment = task.environment() if isinstance(task, GymTask) else Environment(task)

    def create(render_mode: str | None = None) -> PddlEnv:
        return PddlEnv(environment, render_mode)

    create.metadata = PddlEnv.metadata  # type: ignore[attr-defined]
    return gymnasium.make(gymnasium.envs.registration.EnvSpec("pddlkit/Task-v0", create), **options)
