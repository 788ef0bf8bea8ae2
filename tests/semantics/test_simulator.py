import pytest
from support import example, task

from pddlkit import Simulator, Step
from pddlkit.semantics.simulator import StepError


def test_applicable_steps_are_ordered_and_labelled():
    simulator = Simulator(example("corridor"))
    steps = simulator.applicable(simulator.initial_state)
    assert [step.label for step in steps] == ["move(ana,p1,p2)", "move(bo,p3,p2)"]
    assert str(steps[0]) == "(move ana p1 p2)"


def test_state_is_a_set_that_includes_static_facts():
    simulator = Simulator(example("corridor"))
    before = simulator.initial_state
    after = simulator.apply(before, Step("move", ("ana", "p1", "p2")))
    assert ("adjacent", "p1", "p2") in after
    assert after - before == {("at", "ana", "p2"), ("occupied", "p2")}
    assert simulator.apply(after, Step("move", ("ana", "p2", "p1"))) == before


def test_recursive_derived_facts():
    simulator = Simulator(example("lights"))
    state = simulator.state([("closed", "mains"), ("closed", "upstairs")])
    powered = {fact[1] for fact in simulator.derived_facts(state)}
    assert powered == {"mains", "upstairs", "downstairs", "attic"}
    assert ("powered", "mains") not in state


def test_quantifier_shadows_a_parameter():
    simulator = Simulator(
        task(
            """(:predicates (p ?x) (q ?x))
            (:action a :parameters (?x) :precondition (and (p ?x) (exists (?x) (not (p ?x))))
              :effect (forall (?x) (q ?x)))""",
            "(:objects a b) (:init (p a)) (:goal (and (q a) (q b)))",
        )
    )
    [step] = simulator.applicable(simulator.initial_state)
    assert simulator.is_goal(simulator.apply(simulator.initial_state, step))


def test_costs_count_only_under_the_metric():
    domain = "(:functions (total-cost)) (:action a :effect (increase (total-cost) 7))"
    for metric, cost in [("(:metric minimize (total-cost))", 7), ("", 1)]:
        simulator = Simulator(task(domain, f"(:init) (:goal (and)) {metric}"))
        assert simulator.outcome(simulator.initial_state, Step("a")).cost == cost


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (Step("mvoe"), "no action 'mvoe' .did you mean 'move'"),
        (Step("move", ("ana",)), "takes 3 arguments"),
        (Step("move", ("anna", "p1", "p2")), "no object 'anna' .did you mean 'ana'"),
        (Step("move", ("p1", "p1", "p2")), "needs the type agent"),
        (Step("move", ("ana", "p2", "p1")), "does not apply"),
    ],
)
def test_impossible_step(step, message):
    simulator = Simulator(example("corridor"))
    with pytest.raises(StepError, match=message):
        simulator.apply(simulator.initial_state, step)
