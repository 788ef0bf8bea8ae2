import csv
import io
import re
import shutil

import pytest
from attack_graphs import write_graph
from support import DATA, EXAMPLES, files, needs_data

import pddlkit
from pddlkit import attack

EXAMPLE = EXAMPLES / "mulval"


def content(path):
    graph = attack.load_graph(path)
    return graph.derived, graph.leaves, graph.rules, graph.metrics


@pytest.fixture
def pair(tmp_path):
    for name in ("VERTICES.CSV", "ARCS.CSV"):
        shutil.copy(EXAMPLE / name, tmp_path)
    return tmp_path


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


@pytest.mark.parametrize("file", sorted(EXAMPLE.iterdir()), ids=lambda file: file.name)
def test_every_file_gives_the_same_graph(file):
    assert content(file) == content(EXAMPLE)


@needs_data
def test_real_formats_agree():
    found = list((DATA / "mulval").glob("*/*"))
    assert found
    assert all(content(file) == content(file.parent) for file in found)


def test_interleaved_text_with_a_stray_line_and_an_arc_twice(pair):
    text = (pair / "VERTICES.CSV").read_text() + (pair / "ARCS.CSV").read_text() * 2
    (pair / "graph.txt").write_text(f"file opened\n{text}")
    assert content(pair / "graph.txt") == content(EXAMPLE)


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("delimiter", [",", ";", "\t", "one cell"])
def test_as_a_spreadsheet_saves_it(tmp_path, delimiter, quoting):
    for name in ("VERTICES.CSV", "ARCS.CSV"):
        lines, out = (EXAMPLE / name).read_text().splitlines(), io.StringIO()
        rows = (
            [[line] for line in lines]
            if len(delimiter) > 1
            else [[*row, ""] for row in csv.reader(lines)]
        )
        writer = csv.writer(
            out, delimiter=delimiter if len(delimiter) == 1 else ",", quoting=quoting
        )
        writer.writerows([["id", "label"], *reversed(rows), ["", "", ""]])
        (tmp_path / name.title()).write_bytes(out.getvalue().encode("utf-8-sig"))
    assert content(tmp_path) == content(EXAMPLE)


@pytest.mark.parametrize("name", ["VERTICES.CSV", "AttackGraph.xml", "AttackGraph.txt"])
def test_labels_are_not_escaped(pair, name):
    shutil.copy(EXAMPLE / name, pair)
    edit(pair / name, "SSH-FLAW", 'R&D <"a", b>')
    assert """'R&D <"a", b>'""" in attack.load_graph(pair / name).leaves[8]


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("ARCS.CSV", "2,8,", "2,80,", "ARCS.CSV:4: the arc from 2 to 80 is dangling"),
        ("ARCS.CSV", "3,4,-1\n", "", "has no rule that derives it"),
        ("ARCS.CSV", "11,14,-1\n", "", "leads nowhere"),
        ("ARCS.CSV", "12,1,", "#REF!,1,", "ARCS.CSV:15: expected"),
        ("VERTICES.CSV", '5,"hacl', f"5,{' ' * 9000}x\n", "VERTICES.CSV:5: expected"),
        ("ARCS.CSV", "2,8,", "8,2,", "leads from LEAF to AND"),
        ("VERTICES.CSV", '22)","OR",0', "22", "VERTICES.CSV:3: expected"),
        ("VERTICES.CSV", '5,"hacl', '6,"hacl', "listed twice"),
    ],
)
def test_damage_is_named(pair, cli, name, old, new, cause):
    edit(pair / name, old, new)
    result = cli("attack", "report", pair, "--json")
    assert (result.status, list(result.json)) == (2, ["error"])
    assert cause in result.err


def test_missing_data_is_not_safety(pair, cli):
    (pair / "cut.xml").write_text((EXAMPLE / "AttackGraph.xml").read_text()[:-40])
    assert "cut short" in cli("attack", "report", pair / "cut.xml").err
    for name in ("VERTICES.CSV", "ARCS.CSV"):
        (pair / name).write_text("")
    assert "holds no attack graph" in cli("attack", "report", pair).err
    (pair / "ARCS.CSV").unlink()
    assert "ARCS.CSV is missing" in cli("attack", "report", pair).err
    (pair / "VERTICES.CSV").unlink()
    assert "has no VERTICES.CSV" in cli("attack", "report", pair).err


def test_cumulative_metrics_are_not_taken_for_chances(pair):
    edit(pair / "VERTICES.CSV", '"AND",0', '"AND","0,5"')
    assert set(attack.load_graph(pair).metrics.values()) == {0.5}
    edit(pair / "VERTICES.CSV", '"OR",0', '"OR",0.4')
    graph = attack.load_graph(pair)
    assert not graph.metrics
    assert "cumulative" in graph.warnings[0]


def test_where_goals_come_from(pair, cli):
    def goals(*words):
        found = cli("attack", "report", pair, "--json", *words).json
        return found["goal_source"], found["goals"], len(found["warnings"])

    assert goals() == ("inferred", ["execCode(gateway,root)", "execCode(web,www)"], 0)
    (pair / "net.p").write_text(
        "% attackGoal(execCode(gateway,_)).\n/* attackGoal(_). */ meta(attackGoal(_)).\n"
        "attackGoal(execCode('web',\n User)).\nattackGoal(execCode(db,_)).\n"
    )
    assert goals() == ("declared", ["execCode(web,www)"], 1)
    assert goals("--goal", "netAccess(_, tcp, '22')") == ("given", ["netAccess(gateway,tcp,22)"], 0)
    assert (
        "nearest are execCode(web,www)"
        in cli("attack", "report", pair, "--goal", "execCode(wbe,www)").err
    )


@pytest.mark.parametrize(
    "before",
    [
        "",
        "attackGoal(execCode(web,www)).",
        "hacl(a,b)\n",
        "# web\n",
        'note("50% /*"). ',
        ":- assert(",
    ],
)
def test_a_declared_goal_is_found_in_any_layout(pair, cli, before):
    (pair / "input.P").write_text(f"{before}attackGoal(execCode(web,_))")
    assert cli("attack", "report", pair, "--json").json["goals"] == ["execCode(web,www)"]


def test_what_would_hide_a_goal_is_refused(pair, cli):
    (pair / "input.P").write_text("\nattackGoal(execCode(H,_)) :- critical(H).")
    assert "input.P:2: this attackGoal is no plain fact" in cli("attack", "report", pair).err
    write_graph(pair, [("execCode(a)", ["at(a)"])])
    shutil.copy(EXAMPLE / "AttackGraph.xml", pair)
    assert "holds more than VERTICES.CSV" in cli("attack", "report", pair).err


def test_arguments_that_mulval_left_open(tmp_path):
    rules = [
        ("execCode(a,root)", ["hacl(a,_)"]),
        ("execCode(a,root)", ["hacl(a,80)"]),
        ("execCode(b,_)", ["vulExists(b,v,s,r,p)"]),
    ]
    graph = attack.load_graph(write_graph(tmp_path, rules))
    found = attack.report(
        graph, ["execCode(_,root)"], without=["hacl(a,_)", "vulExists(b,v,s)"]
    ).as_dict()
    assert found["goals"] == ["execCode(a,root)", "execCode(b,_)"]
    assert found["reachable_goals"] == ["execCode(a,root)"]


def test_names_are_legal_and_distinct(tmp_path, cli):
    leaves = [
        "hacl(a_b,c)",
        "hacl(a,b_c)",
        "at('web-1')",
        "at('Web.1')",
        "at('web-1',v6)",
        "not",
        "'10.0'",
        "=é(;)",
        "漢字",
    ]
    graph = write_graph(tmp_path / "graph", [("and", [leaf]) for leaf in leaves])
    assert cli("attack", "convert", graph, "-o", tmp_path / "task").status == 0
    task = pddlkit.load(*files(tmp_path / "task"))
    assert not task.warnings
    assert pddlkit.build(task).num_transitions == 2 * len(leaves)
    with open(tmp_path / "task" / "names.csv", encoding="utf-8") as table:
        rows = list(csv.DictReader(table))
    assert len({row["name"] for row in rows}) == len(rows) == 2 * len(leaves) + 1
    assert all(re.fullmatch("[a-z][a-z0-9_-]*", row["name"]) for row in rows)
    assert "'=é(;)" in {row["label"] for row in rows}


def test_probabilities_reach_the_mdp(tmp_path, cli):
    (tmp_path / "rated.csv").write_text("name;probability\r\nTLS-FLAW;0,25\r\n;\r\nrule 2;50%\r\n")
    cli(
        "attack",
        "convert",
        EXAMPLE,
        "-o",
        tmp_path,
        "--probabilities",
        tmp_path / "rated.csv",
        "--probability",
        "default=1",
    )
    task = pddlkit.load(*files(tmp_path))
    chances = pddlkit.load_probabilities(tmp_path / "probabilities.txt", task)
    assert pddlkit.build(task).query.policy(chances).costs[0] == 1 + 2 + 1 + 4


def test_the_page_keeps_text_as_text(pair, cli):
    edit(pair / "VERTICES.CSV", "SSH-FLAW", "<script>\\N$x")
    assert cli("attack", "report", pair, "--without", "TLS-FLAW", "-o", pair / "r.html").status == 0
    page = (pair / "r.html").read_text()
    assert "<script" not in page
    assert all(
        part in page
        for part in ("&lt;script&gt;\\N$x", "<svg", "Step 2", "before: 4 steps", "independently")
    )
