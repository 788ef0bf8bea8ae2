from math import factorial, inf

import networkx as nx
import pytest
from random_tasks import random_task
from support import ENGINES, EXAMPLES, example, files, switches

import pddlkit


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("seed", range(60))
def test_agrees_with_networkx(seed, engine):
    space = pddlkit.build(pddlkit.parse(*random_task(seed)), max_states=150, engine=engine)
    query = space.query
    if not space.complete:
        assert [
            query.components(),
            query.policy(),
            query.deadlocks(),
            query.count_shortest_plans(),
        ] == [None] * 4
        return
    graph, components = space.to_networkx(), query.components()
    goals = [state for state in graph if space.is_goal(state)]
    assert {frozenset(each) for each in nx.strongly_connected_components(graph)} == {
        frozenset((components == n).nonzero()[0]) for n in components
    }
    costs = (
        nx.multi_source_dijkstra_path_length(graph.reverse(), goals, weight="cost") if goals else {}
    )
    policy = query.policy()
    assert list(policy.costs) == [costs.get(state, inf) for state in graph]
    assert list(query.dead_ends()) == [state for state in graph if state not in costs]
    assert list(query.deadlocks()) == [state for state in graph if not graph.out_degree(state)]
    assert len(query.fatal_transitions()) == sum(
        a in costs and b not in costs for a, b in graph.edges()
    )
    assert sorted(query.predecessors(0)) == sorted(
        (a, key) for a, _, key in graph.in_edges(0, keys=True)
    )
    assert space.to_scipy().sum() == space.num_transitions
    if goals:
        assert pddlkit.validate(space.task, policy.plan).cost == costs[0]
        walks = space.to_scipy().toarray().astype(object)
        ways = walks[0] * 0
        ways[0] = 1
        for _ in space.shortest_plan():
            ways = ways @ walks
        assert query.count_shortest_plans() == sum(ways[goals])


def test_count_of_shortest_plans():
    assert pddlkit.build(pddlkit.parse(*switches(13))).query.count_shortest_plans() == factorial(13)


def test_conditions_on_whole_and_partial_spaces():
    whole, part = (pddlkit.build(example("corridor"), max_states=cap).query for cap in (None, 3))
    crowded = "(exists (?p - pos) (and (at ana ?p) (at bo ?p)))"
    assert whole.reach("(at ana p2)")[:3] == (True, 3, ["move(ana,p1,p2)"])
    assert part.reach("(at ana p2)")[:3] == (True, None, ["move(ana,p1,p2)"])
    assert (whole.reach(crowded).reachable, part.reach(crowded).reachable) == (False, None)
    assert (whole.always(f"(not {crowded})").holds, part.always(f"(not {crowded})").holds) == (
        True,
        None,
    )
    assert part.always("(at bo p3)")[:2] == (False, ["move(bo,p3,p2)"])


def test_command(cli, tmp_path):
    cli("build", *files(EXAMPLES), "-o", tmp_path / "x.space")
    (tmp_path / "p.csv").write_bytes(
        b'\xef\xbb\xbfaction,probability\r\n"exploit(web,*)",25%\r\n,\r\nEXPLOIT,0.5\r\n'
    )
    words = [
        "--reach",
        "(runs-code web)",
        "--plans",
        "--depths",
        "--components",
        "--dead-ends",
        "--state",
        "(access web tls)",
    ]
    result = cli(
        "query",
        tmp_path / "x.space",
        *words,
        "--probabilities",
        tmp_path / "p.csv",
        "--policy",
        tmp_path / "policy.csv",
        "--json",
    ).json
    expected = {
        "states": 9,
        "matching_states": 3,
        "shortest_plans": 7,
        "expected_cost": 8,
        "components": 9,
        "deadlocks": 0,
        "state": 2,
    }
    assert {key: result[key] for key in expected} == expected
    assert result["states_per_depth"] == [1, 2, 3, 2, 1]
    assert (tmp_path / "policy.csv").read_text().splitlines()[1].startswith('0,4,8,"connect(')
    assert "Shortest plans" in cli("query", tmp_path / "x.space", *words).out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("exploi 0.5", "did you mean"),
        ("exploit 2", "between 0 and 1"),
        ("exploit", "expected"),
        ("exploit nan", "between"),
        ("", "no probability"),
    ],
)
def test_bad_probabilities(tmp_path, line, cause):
    (tmp_path / "p").write_text(line)
    with pytest.raises(pddlkit.InputError, match=cause):
        pddlkit.load_probabilities(tmp_path / "p", example())


@pytest.mark.parametrize(
    "chances", [{"mvoe": 0.5}, {"move(anna,*)": 0.5}, {"move": 0.9, "move(ana,*)": 0.1}]
)
def test_pattern_that_decides_nothing_is_refused(chances):
    with pytest.raises(pddlkit.InputError, match="matches"):
        pddlkit.build(example("corridor")).query.policy(chances)
