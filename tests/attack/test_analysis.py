import csv
import random

import pytest
from attack_graphs import chance_of_any, closure, mesh, random_rules, subsets, write_graph
from support import DATA, EXAMPLES, example, figures, needs_data

import pddlkit
from pddlkit import attack
from pddlkit.attack import chain, diagram, patches

EXAMPLE = EXAMPLES / "mulval"


def analyse(folder, goals=(), **options):
    return attack.report(attack.load_graph(folder), goals, **options).as_dict()


def task_of(folder, goals=()):
    converted = attack.convert(attack.load_graph(folder), goals)
    return pddlkit.parse(converted.domain, converted.problem)


def is_plan(task, found):
    plan = pddlkit.parse_plan("\n".join(step["action"] for step in found["chain"]))
    return pddlkit.validate(task, plan).valid


def known_rows():
    if not DATA.is_dir():
        return [pytest.param(None, marks=needs_data)]
    with open(DATA / "mulval" / "expected.tsv", encoding="utf-8") as table:
        return [
            pytest.param(row, id=f"{row['name']}-{row['goal_ids']}")
            for row in csv.DictReader(table, delimiter="\t")
        ]


@pytest.mark.parametrize("row", known_rows())
def test_real_graphs(row):
    folder, goals = DATA / "mulval" / row["name"], row["goal"].split(" & ")
    found, task = analyse(folder, goals), task_of(folder, goals)
    assert (len(found["chain"]), found["chain_proved"]) == (int(row["min_rule_applications"]), True)
    assert (len(found["patches"]), found["patches_proved"]) == (int(row["min_patches"]), True)
    assert figures(pddlkit.build(task))[:2] == (int(row["states"]), int(row["transitions"]))
    assert is_plan(task, found)


@needs_data
@pytest.mark.parametrize("samples", [None, 500_000])
@pytest.mark.parametrize(
    ("name", "vertex", "exact"),
    [
        ("3host", 1, 0.3696),
        ("mesh3", 1, 0.4743),
        ("h2v1s5-tree", 62, 0.5851),
        ("bpmn-cloud", 1, 0.0086),
        ("dagger-2038", 40, 0.9156),
    ],
)
def test_real_probabilities(name, vertex, exact, samples):
    graph = attack.load_graph(DATA / "mulval" / name)
    found = attack.report(graph, [graph.fact(vertex)], samples=samples, top=0)
    assert found.samples == samples
    assert found.probability.value == pytest.approx(exact, abs=0.002 if samples else 0.00005)


@pytest.mark.parametrize("cheap_bounds", [True, False])
@pytest.mark.parametrize("seed", range(60))
def test_chain_and_patches_agree_with_brute_force(seed, cheap_bounds, tmp_path, monkeypatch):
    if not cheap_bounds:
        monkeypatch.setattr(chain, "_MOST_TRACKED", 0)
        monkeypatch.setattr(patches, "_pack_attacks", lambda r, g, costs, d: (list(costs), 0))
        landmarks = chain._landmarks
        monkeypatch.setattr(
            chain, "_landmarks", lambda r, g, given, d: landmarks(r, g, given, d) if given else ()
        )
    rules, pick = random_rules(seed), random.Random(seed)
    derived, goals = {head for head, _ in rules}, ["has(p0)", "has(p1)", "has(p2)"][: 1 + seed % 3]
    flaws = sorted({fact for _, premises in rules for fact in premises if fact.startswith("vul")})
    costs = {flaw: pick.choice((0.5, 1, 3)) if seed % 2 else 1 for flaw in flaws}
    reached = closure(rules, derived) & set(goals)
    write_graph(tmp_path, rules)
    if not reached:
        with pytest.raises(pddlkit.InputError, match="holds no attack on a goal"):
            analyse(tmp_path, goals)
        return
    found = analyse(tmp_path, goals, costs=costs)
    assert set(found["privileges"]) == closure(rules, derived)
    assert len(found["chain"]) == len(
        next(s for s in subsets(rules) if closure(s, derived) >= reached)
    )
    assert is_plan(task_of(tmp_path, sorted(reached)), found)
    stuck = closure(rules, derived, flaws) & reached
    blocking = [s for s in subsets(flaws) if closure(rules, derived, s) & reached == stuck]
    assert set(found["unblockable_goals"]) == stuck
    assert tuple(sorted(found["partial_patches" if stuck else "patches"])) in blocking
    assert found["patches_cost"] == min(sum(map(costs.get, each)) for each in blocking)
    assert found["chain_proved"]
    assert found["patches_proved"]


@pytest.mark.parametrize("seed", range(20))
def test_probabilities_and_ranking_agree_with_brute_force(seed, tmp_path):
    rules, goals = random_rules(seed, 4, 8, 3), ["has(p0)", "has(p1)"]
    rules[0] = ("has(p0)", ["vulExists(h,v0)"])
    chances = random.Random(seed).choices((0.3, 0.6, 0.9, 1), k=len(rules))
    truth = chance_of_any(rules, chances, goals)
    flaws = {fact for _, premises in rules for fact in premises if fact.startswith("vul")}
    falls = {flaw: truth - chance_of_any(rules, chances, goals, [flaw]) for flaw in flaws}
    write_graph(tmp_path, rules, chances)
    for samples, error in ((None, 1e-9), (100_000, 0.02)):
        found = analyse(tmp_path, goals, samples=samples)
        assert found["probability"] == pytest.approx(truth, abs=error)
        for each in found["goal_probabilities"]:
            assert each["probability"] == pytest.approx(
                chance_of_any(rules, chances, [each["goal"]]), abs=error
            )
        ranked = {fix["fact"]: fix["reduction"] for fix in found["fixes"]}
        assert dict.fromkeys(flaws, 0) | ranked == pytest.approx(falls, abs=error)
        best = analyse(tmp_path, goals, samples=samples, top=1)["fixes"]
        assert sum(fix["reduction"] for fix in best) == pytest.approx(
            max(falls.values()), abs=error
        )


def test_the_example_has_the_space_of_the_bundled_task():
    assert figures(pddlkit.build(task_of(EXAMPLE))) == figures(pddlkit.build(example()))


def test_a_large_diagram_gives_way_to_seeded_samples(tmp_path, monkeypatch):
    write_graph(tmp_path, mesh(6, 3))
    exact = analyse(tmp_path)
    monkeypatch.setattr(diagram, "MAX_STEPS", 5)
    sampled = analyse(tmp_path)
    low, high = sampled["probability_interval"]
    assert (exact["samples"], sampled) == (None, analyse(tmp_path))
    assert low < sampled["probability"] < high < low + 0.002
    runs = [
        analyse(tmp_path, samples=2000, seed=seed, top=0)["probability_interval"]
        for seed in range(200)
    ]
    assert 180 <= sum(low <= exact["probability"] <= high for low, high in runs) < 200


def test_what_time_did_not_prove_is_marked(tmp_path):
    goals = [f"execCode(h{n},root)" for n in range(8)]
    graph = attack.load_graph(write_graph(tmp_path, mesh(60, 3)))
    result = attack.report(graph, goals, seconds=1e-9, samples=1000)
    found = result.as_dict()
    assert not any(found[key] for key in ("chain_proved", "patches_proved", "fixes_proved"))
    assert is_plan(task_of(tmp_path, goals), found)
    assert not analyse(tmp_path, goals, without=found["patches"], seconds=1e-9, samples=9)[
        "reachable"
    ]
    assert "not proved shortest" in attack.as_text(result)


def test_without_gives_before_and_after():
    found = analyse(EXAMPLE, without=["TLS-FLAW"])
    assert found["reachable_goals"] == ["execCode(gateway,root)"]
    assert (found["probability"], len(found["chain"])) == (pytest.approx(0.64), 2)
    assert (found["before"]["probability"], len(found["before"]["chain"])) == (
        pytest.approx(0.8704),
        4,
    )
    safe = analyse(EXAMPLE, without=["vulExists(_,_,_,_,_)"])
    assert [safe[key] for key in ("reachable", "chain", "patches", "probability")] == [
        False,
        [],
        [],
        0,
    ]


def test_fixes_can_be_widened_priced_and_excluded():
    web = ["execCode(web,_)"]
    assert analyse(EXAMPLE, web, keep=["TLS-FLAW"])["patches"] is None
    found = analyse(
        EXAMPLE, web, fix=["hacl"], keep=["hacl(gateway,_,_,_)"], costs={"vulExists": 5}
    )
    assert found["patches"] == ["hacl(internet,gateway,tcp,22)", "hacl(internet,web,tcp,443)"]


def test_a_vulnerability_overrides_a_rule_and_that_the_default():
    def gateway(**options):
        return analyse(EXAMPLE, ["execCode(gateway,root)"], **options)["probability"]

    assert gateway(probabilities={"default": 0.5}) == 0.25
    assert gateway(probabilities={"default": 0.5, "RULE 2": 1}) == 0.5
    assert (
        gateway(probabilities={"rule 2": 1, "ssh-flaw": 0.25, "direct network access": 1}) == 0.25
    )
