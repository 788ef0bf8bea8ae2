import pytest
from support import diagnose

HEAD = "(define (domain d) (:requirements :adl)\n  (:predicates (p ?x) (q))\n"
TAIL = "\n  (:action z :effect (q)))"


def located(body):
    [found] = diagnose(HEAD + body + TAIL)
    return found.code, found.line, found.source_line[found.column - 1 :][:8]


@pytest.mark.parametrize(
    ("body", "line", "start"),
    [
        ("  (:action a :parameters (?x\n    :effect (q))", 3, "(?x"),
        (
            "  (:action a :parameters (?x)\n    :effect (and (q)\n      (p ?x\n      (q)))",
            5,
            "(p ?x",
        ),
        (
            "  (:action a :parameters (?x)\n    :effect (and\n      (not (p ?x)\n      (q)))",
            5,
            "(not (p ",
        ),
        (
            "  (:action a\n    :precondition (and\n      (or (q) (q)\n      (q))\n    :effect (q))",
            5,
            "(or (q) ",
        ),
        ("  (:action a\n    :effect (forall (?x\n      (p ?x)))", 4, "(?x"),
        ("  (:action a\n    :effect (and (q) (q)\n  )", 4, "(and (q)"),
        ("  (:action a\n    :effect (q)", 3, "(:action"),
    ],
)
def test_missing_parenthesis_is_located_at_its_construct(body, line, start):
    assert located(body) == ("unclosed-parenthesis", line, start)


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("  (:action a\n    :precondition (q))\n    :effect (q))", 4),
        ("  (:action a\n    :precondition (and (q))\n      (q))\n    :effect (q))", 4),
        ("  (:action a\n    :effect (and (q)))\n  )", 4),
    ],
)
def test_extra_parenthesis_is_located(body, line):
    assert located(body)[:2] == ("extra-parenthesis", line)


def test_missing_one_that_is_made_up_for_at_the_end():
    found = diagnose(HEAD + "  (:action a :precondition (and (q) :effect (q))" + TAIL + ")")
    assert [(each.code, each.line) for each in found] == [
        ("unclosed-parenthesis", 3),
        ("extra-parenthesis", 4),
    ]


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("  (:action a :effect (and (q) not (q))))", "missing-parenthesis"),
        ("  :action a :effect (q))", "missing-parenthesis"),
        ("  (:action a :parameters ?x) :effect (p ?x))", "missing-parenthesis"),
        ("  (:action a :effect (and ((q) (q)))", "extra-parenthesis"),
        ("  ((:action a :effect (q))", "extra-parenthesis"),
    ],
)
def test_opening_parenthesis(body, code):
    assert located(body)[:2] == (code, 3)
