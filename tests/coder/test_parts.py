import pytest
from support import EXAMPLES, example, task

from pddlkit import InputError, Step
from pddlkit.coder import Request
from pddlkit.coder.mapping import Mapper
from pddlkit.coder.workspace import Workspace
from pddlkit.llm.replay import Replay
from pddlkit.llm.session import Session
from pddlkit.planning.probe import probe


@pytest.fixture
def workspace():
    files = Workspace()
    for name in ("domain", "problem"):
        files.write(name, (EXAMPLES / f"{name}.pddl").read_text())
    return files


def test_edit_that_adds_errors_is_rejected(workspace):
    before = dict(workspace.texts)
    with pytest.raises(InputError, match="undeclared object 'mail'"):
        workspace.replace_section("problem", ":goal", "(:goal (runs-code mail))")
    with pytest.raises(InputError, match="do not exist"):
        workspace.replace_lines("problem", 90, 91, "")
    assert workspace.texts == before


def test_edit_that_reduces_or_uncovers_errors_is_accepted(workspace):
    workspace.write(
        "problem", "(define (problem p) (:domain intrusion)\n(:init (a)\n(:init (b))\n(:goal (c)))"
    )
    workspace.replace_lines("problem", 2, 2, "(:init (a))")
    diff = workspace.replace_section("problem", "goal", "(:goal (and))")
    assert diff.splitlines()[1:] == ["-(:goal (c)))", "+(:goal (and)))"]
    assert len(workspace.errors()) == 2


def test_sections_are_added_and_removed(workspace):
    workspace.replace_section("domain", "PIVOT", "")
    workspace.replace_section("domain", "rest", "(:action rest)")
    assert [action.name for action in workspace.task().domain.actions] == [
        "connect",
        "exploit",
        "rest",
    ]
    assert workspace.read("domain").startswith("1 ; An attack graph")


def mapper(schemas, objects=(), *answers):
    replies = [
        {"text": text, "calls": [], "cut_off": False, "input_tokens": 1, "output_tokens": 1}
        for text in answers
    ]
    session = Session(Replay(replies))
    return Mapper(Request("", "", schemas, objects), session), session


def test_mapping_by_rule_calls_no_model():
    target, session = mapper(("(Move ?to ?agent)",), ("ana", "p_1", "p_2"))
    mapped = target.map([Step("move", ("ana", "p1", "p2"))], example("corridor"))
    assert (mapped.steps, mapped.misfits, session.replies) == (
        [Step("move", ("p_2", "ana"))],
        [],
        [],
    )


def test_long_plan_costs_one_call_once():
    target, session = mapper(
        ("(go ?where)",),
        ("left", "p2"),
        'So: {"actions": {"move": "(go ?to)"}, "names": {"p1": "left", "ana": "x"}}',
    )
    plan = [Step("move", ("ana", "p1", "p2")), Step("move", ("ana", "p2", "p1"))] * 250
    for _ in range(2):
        assert (
            target.map(plan, example("corridor")).steps
            == [Step("go", ("p2",)), Step("go", ("left",))] * 250
        )
    assert len(session.replies) == 1


@pytest.mark.parametrize(
    "answer", ["no idea", '{"actions": {"move": "(move ?a ?speed)"}}', '{"actions": [1]}']
)
def test_action_that_cannot_fit_stays_and_is_reported(answer):
    target, _ = mapper(("(move ?a ?speed)", "(wave)"), (), answer)
    plan = [Step("move", ("ana", "p1", "p2"))]
    mapped = target.map(plan, example("corridor"))
    assert mapped.steps == plan
    assert "does not fit (move ?a ?speed)" in mapped.misfits[0]
    assert "No action stands for (wave)." in target.remarks(example("corridor"))


def test_two_objects_are_never_mapped_to_one():
    target, _ = mapper((), ("ana", "r"), '{"names": {"p1": "r", "p2": "r"}}')
    mapped = target.map([Step("move", ("ana", "p1", "p2"))], example("corridor"))
    assert mapped == ([Step("move", ("ana", "r", "p2"))], ["These names could not be mapped: p2."])


def test_probe_finds_what_a_loose_model_permits():
    loose = task(
        """(:types box spot) (:predicates (at ?b - box ?s - spot))
        (:action push :parameters (?b - box ?s ?t - spot) :precondition (at ?b ?s) :effect (and (not (at ?b ?s)) (at ?b ?t)))
        (:action lose :parameters (?b - box ?s - spot) :precondition (at ?b ?s) :effect (not (at ?b ?s)))""",
        "(:objects a b - box x y - spot) (:init (at a x) (at b y)) (:goal (at a y))",
    )
    text = probe(loose, known_plan=[Step("push")])
    assert "(at a y) and (at b y) can hold together, after (push a x y)" in text
    assert "a can vanish" in text
    assert "Never needed for the goal: lose." in text
    assert probe(example("corridor")).endswith("Nothing stands out.")


def test_probe_of_steps_and_conditions():
    corridor = example("corridor")
    assert "made it false" in probe(corridor, ["(move ana p1 p2)", "(move bo p3 p2)"])
    assert probe(corridor, condition="(at ana alcove)").startswith("Reachable, by (move ana p1 p2)")
    assert "never hold together" in probe(corridor, condition="(at ana p2) (at bo p2)")
    with pytest.raises(InputError, match="did you mean 'ana'"):
        probe(corridor, condition="(at anna p2)")
