"""Benchmarks of planning from English: tasks, environments, scoring, runs and reports.

`catalog` finds the tasks, `environment` executes steps and `scoring` judges plans. `runner` gives
each task to a `solver` and keeps `records`, which `report` and `chart` sum up.
"""

from pddlkit.gym.adapters import make_env
from pddlkit.gym.catalog import Benchmark, GymTask
from pddlkit.gym.environment import Environment
from pddlkit.gym.oracle import Oracle
from pddlkit.gym.report import Report
from pddlkit.gym.runner import run
from pddlkit.gym.scoring import Score, score
from pddlkit.gym.solver import Answer, Request

__all__ = [
    "Answer",
    "Benchmark",
    "Environment",
    "GymTask",
    "Oracle",
    "Report",
    "Request",
    "Score",
    "make_env",
    "run",
    "score",
]
