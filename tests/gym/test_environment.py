from random import Random

import pytest
from gymnasium.utils.env_checker import check_env
from support import example, task

from pddlkit import InputError, Step
from pddlkit.gym import Benchmark, Environment, Oracle, make_env, score

COURIER = Benchmark().task("Courier_0")
GOOD = ["(ride market)", "(collect letter)", "(ride harbour)", "(leave letter)"]

# Taking a tool does not say which, and the first by name is the wrong one.
TOOLS = task(
    """; (:actions take use)
    (:predicates (take) (use) (lies ?t) (has ?t) (sharp ?t) (cut))
    (:action grab :parameters (?t) :precondition (and (take) (lies ?t)) :effect (and (has ?t) (not (lies ?t))))
    (:action slice :parameters (?t) :precondition (and (use) (has ?t) (sharp ?t)) :effect (cut))""",
    "(:objects zaw axe) (:init (take) (lies zaw) (lies axe) (sharp zaw)) (:goal (cut))",
)


@pytest.mark.parametrize(
    ("plan", "expected", "reason"),
    [
        (GOOD, (True, True, None), None),
        (["RIDE-ALONG(market)", *GOOD[1:]], (True, True, None), None),
        (
            ["(ride harbour)", *GOOD],
            (False, True, 1),
            "step 1, (ride harbour): it needs (street depot harbour)",
        ),
        (
            [*GOOD, "(collect letter)"],
            (False, True, None),
            "goal still needs (lies letter harbour)",
        ),
        (["(ride depot market)"], (False, False, 1), "(ride ?to) takes 1 argument"),
        (["(ride letter)"], (False, False, 1), "'letter' is no square"),
        (["(ride markt)"], (False, False, 1), "did you mean 'market'"),
        ([GOOD[0], "(ride", *GOOD[1:]], (False, True, 2), "not a step"),
        ([], (False, False, None), "after 0 steps"),
    ],
)
def test_strict_and_lenient_scores(plan, expected, reason):
    result = score(COURIER.environment(), plan)
    assert (result.solved, result.solved_lenient, result.failed_step) == expected
    assert result.reason == reason or reason in result.reason


def test_hidden_parameters_take_the_least_objects():
    environment = Environment(TOOLS)
    assert ("take",) not in environment.initial_state
    assert environment.applicable(environment.initial_state) == [Step("take")]
    assert environment.resolve(environment.initial_state, Step("take")) == Step("grab", ("axe",))


def test_oracle_plans_on_where_the_environment_binds_otherwise():
    assert Oracle().answer(Environment(TOOLS)).plan == ["(take)", "(take)", "(use)"]


def test_operator_without_its_action_predicate():
    with pytest.raises(InputError, match="exactly one"):
        Environment(task("; (:actions go)\n(:predicates (go) (p)) (:action a :effect (p))"))


def test_score_command(cli, tmp_path):
    (tmp_path / "plan").write_text("\n".join(["(leave letter)", *GOOD]))
    result = cli("gym", "score", "Courier_0", tmp_path / "plan", "--json")
    assert (
        result.status,
        result.json["solved"],
        result.json["solved_lenient"],
        result.json["failed_step"],
    ) == (1, False, True, 1)


@pytest.mark.parametrize(
    "source",
    [COURIER, TOOLS, example("lights"), task("")],
    ids=["courier", "tools", "lights", "empty"],
)
@pytest.mark.filterwarnings("error")
def test_gymnasium_accepts_it_and_it_agrees_with_the_simulator(source):
    env = make_env(source, render_mode="ansi").unwrapped
    check_env(env)
    environment = source.environment() if source is COURIER else Environment(source)
    random, state = Random(0), environment.initial_state
    _, info = env.reset()
    for _ in range(30 if env.steps else 0):
        legal = [step for step, bit in zip(env.steps, info["action_mask"], strict=True) if bit]
        assert set(legal) == set(environment.applicable(state))
        number = random.randrange(len(env.steps))
        state = environment.step(state, env.steps[number]) if env.steps[number] in legal else state
        bits, reward, _, _, info = env.step(number)
        assert {fact: fact in state for fact in env.facts} == dict(
            zip(env.facts, map(bool, bits), strict=True)
        )
        assert reward == (info["legal"] and environment.is_goal(state))
