"""The whole command, over HTTP."""

import json
import re
import signal
import subprocess
import sys
import time

import pytest
from scripted import call, scripted
from support import ROOT

from pddlkit.gym import Benchmark

TASK = Benchmark().task("Courier_0")
RIDE = """(:action ride :parameters (?from ?to)
  :precondition (and (here ?from) (street ?from ?to)) :effect (and (here ?to) (not (here ?from))))"""
DOMAIN = f"""(define (domain town) (:predicates (here ?s) (street ?a ?b) (lies ?p ?s) (carried ?p))
{RIDE}
(:action collect :parameters (?s ?parcel) :precondition (and (here ?s) (lies ?parcel ?s))
  :effect (and (carried ?parcel) (not (lies ?parcel ?s))))
(:action leave :parameters (?s ?parcel) :precondition (and (here ?s) (carried ?parcel))
  :effect (and (lies ?parcel ?s) (not (carried ?parcel)))))"""
INIT = "(:init (here depot) (lies letter market) (street depot market) (street market harbour))"
PROBLEM = f"(define (problem p) (:domain town) (:objects depot market harbour letter)\n{INIT}\n(:goal (lies letter harbour)))"
MAPPED = ["(ride market)", "(collect letter)", "(ride harbour)", "(leave letter)"]
TELEPORTING = DOMAIN.replace("(and (here ?s) (lies ?parcel ?s))", "(lies ?parcel ?s)").replace(
    "(and (here ?s) (carried ?parcel))", "(carried ?parcel)"
)
ACCEPT = "All is well. VERDICT: ACCEPT"
GOOD_RUN = ("Done.", ACCEPT)


def write(domain=DOMAIN, problem=PROBLEM):
    return [
        call("write_file", file="domain", content=domain),
        call("write_file", file="problem.pddl", content=problem),
    ]


def words(url, folder):
    target = ["--schemas", TASK.action_schemas, "--objects", TASK.object_names]
    return [
        "formalize",
        TASK.domain_text,
        TASK.problem_text,
        *target,
        "-o",
        folder,
        "--model",
        "m",
        "--base-url",
        url,
        "--json",
    ]


@pytest.fixture
def run(cli, tmp_path):
    def run(*script, options=()):
        with scripted(*script) as (url, requests):
            return cli(*words(url, tmp_path / "out"), *options), requests

    return run


def said(request):
    return "\n".join(
        message.get("content") or "" for message in request["messages"][2:] or request["messages"]
    )


def test_clean_run_writes_everything_and_replays(run, cli, tmp_path):
    result, requests = run(
        [*write(), call("check"), call("plan"), call("probe"), call("critique")], ACCEPT, "Done."
    )
    assert (result.status, result.json["mapped_plan"], result.json["critic_accepts"]) == (
        0,
        MAPPED,
        True,
    )
    assert (result.json["model_calls"], result.json["input_tokens"]) == (3, 3000)
    assert "guaranteed only for the generated" in result.err
    assert "2. (collect letter)  [now: carried letter; no longer: lies letter market]" in said(
        requests[1]
    )
    assert ":precondition" not in json.dumps(requests[1])
    assert (
        cli(
            "validate", *(tmp_path / "out" / n for n in ("domain.pddl", "problem.pddl", "plan.txt"))
        ).status
        == 0
    )
    assert cli("gym", "score", "Courier_0", tmp_path / "out/mapped_plan.txt").status == 0
    assert "## Result of probe" in (tmp_path / "out/transcript.md").read_text()
    assert (
        cli("formalize", "--replay", tmp_path / "out", "-o", tmp_path / "again", "--json").json
        == result.json
    )


def test_repair_after_a_syntax_error(run):
    edit = call("edit_file", file="domain", section="ride", new_text=RIDE)
    result, requests = run(write(DOMAIN.replace("(here ?to)", "(hear ?to)")), [edit], *GOOD_RUN)
    assert "undeclared predicate 'hear'" in said(requests[1])
    assert "\n+  :precondition" in said(requests[2])
    assert result.json["mapped_plan"] == MAPPED


def test_repair_after_an_unsolvable_task(run):
    edit = call("edit_file", file="problem", first_line=2, last_line=2, new_text=INIT)
    result, requests = run(
        [*write(problem=PROBLEM.replace("(here depot)", "")), call("plan")], [edit], *GOOD_RUN
    )
    assert "can never hold" in said(requests[1])
    assert result.json["mapped_plan"] == MAPPED


def test_repair_after_a_critique_and_superseded_files_are_dropped(run):
    result, requests = run(
        write(TELEPORTING),
        "Done.",
        "VERDICT: REJECT\nThe courier is elsewhere.",
        write()[:1],
        *GOOD_RUN,
    )
    assert "The courier is elsewhere." in said(requests[3])
    assert json.dumps(requests[4]).count("(define (domain town)") == 1
    assert result.json["mapped_plan"] == MAPPED


def test_late_damage_falls_back(run):
    result, _ = run([*write(), call("plan")], write("(define (domain")[:1], "I give up.")
    assert (result.status, result.json["domain"], result.json["mapped_plan"]) == (0, DOMAIN, MAPPED)


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ([("write_file", '{"file": "domain", "content": "(def')], "Invalid JSON"),
        ([("write_file", "[1]")], "Bad arguments"),
        ([call("write_file", file="/etc/passwd", content="()")], "'domain' or 'problem'"),
        ([call("shell", command="ls")], "no tool 'shell'"),
        ([call("plan")], "does not exist yet"),
        (
            {"calls": [("write_file", '{"file": "domain", "content": "(def')], "finish": "length"},
            "cut off",
        ),
        ({"text": DOMAIN[:90], "finish": "length"}, "cut off"),
        ({"text": ""}, "empty"),
    ],
)
def test_malformed_reply_costs_one_step(run, reply, answer):
    result, requests = run(reply, write(), *GOOD_RUN)
    assert answer in requests[1]["messages"][-1]["content"]
    assert all(
        isinstance(json.loads(c["function"]["arguments"]), dict)
        for m in requests[1]["messages"]
        for c in m.get("tool_calls") or ()
    )
    assert (result.status, result.json["model_calls"]) == (0, 4)


def test_files_in_prose_count_as_written(run):
    result, _ = run(
        f"Here:\n```pddl\n{DOMAIN}\n```\nand\n{PROBLEM}\n\nThat is all (I hope).", *GOOD_RUN
    )
    assert result.json["mapped_plan"] == MAPPED


@pytest.mark.parametrize(
    ("options", "calls"), [((), 49), (("--max-calls=5",), 4), (("--max-tokens=6000",), 3)]
)
def test_budgets(run, options, calls):
    result, requests = run([call("check")], options=options)
    assert (result.status, result.json["status"], len(requests)) == (1, "invalid-pddl", calls)


@pytest.mark.parametrize(
    ("entry", "tries", "cause"),
    [
        (
            {"status": 401, "body": '{"error": "bad key sk-very-secret"}'},
            1,
            "check PDDLKIT_API_KEY",
        ),
        ({"status": 500, "body": "oops"}, 2, "status 500"),
        ({"status": 429, "body": "{}"}, 2, "status 429"),
        ({"stall": 3}, 2, "did not answer in time"),
        ({"body": "<html>"}, 1, "no usable reply"),
    ],
)
def test_failure_of_the_service(run, tmp_path, monkeypatch, entry, tries, cause):
    monkeypatch.setenv("PDDLKIT_API_KEY", "sk-very-secret")
    result, requests = run(write(), entry, options=["--retries=1", "--timeout=1.5"])
    assert (result.status, result.json["status"], len(requests)) == (4, "model-failed", 1 + tries)
    assert cause in result.err
    assert requests[0]["key"] == "Bearer sk-very-secret"
    written = "".join(path.read_text() for path in (tmp_path / "out").iterdir())
    assert DOMAIN in written
    assert "very-secret" not in written + result.out + result.err


def test_retry_after_is_honoured_and_no_provider_key_is_sent(run, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-another-server")
    result, requests = run(
        {"status": 429, "body": "{}", "headers": {"Retry-After": "1.5"}}, write(), *GOOD_RUN
    )
    assert (result.status, result.json["model_calls"]) == (0, 3)
    assert requests[1]["at"] - requests[0]["at"] >= 1.5
    assert "another" not in requests[0]["key"]


def test_hosted_provider_and_model_from_the_environment(cli, tmp_path, monkeypatch):
    with scripted("```\n(ride market)\n```") as (url, requests):
        for name, value in {
            "OPENAI_BASE_URL": url,
            "OPENAI_API_KEY": "k",
            "PDDLKIT_MODEL": "openai-chat:m",
        }.items():
            monkeypatch.setenv(name, value)
        assert (
            cli("formalize", TASK.problem_text, "-o", tmp_path, "--method=direct").out
            == "(ride market)\n"
        )
    assert requests[0]["key"] == "Bearer k"


def test_no_model_is_three_lines(cli, tmp_path):
    result = cli("formalize", TASK.problem_text, "-o", tmp_path)
    assert (result.status, len(result.err.splitlines())) == (2, 3)


def test_foreign_files_are_not_overwritten(run, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/domain.pddl").write_text("mine")
    assert run(write())[0].status == 2


def test_rerun_loses_neither_results_nor_edits(run, tmp_path):
    run(write(), *GOOD_RUN)
    assert run({"status": 401, "body": ""})[0].status == 4
    assert (tmp_path / "out/plan.txt").exists()
    (tmp_path / "out/domain.pddl").write_text("; edited\n" + DOMAIN)
    assert run(write())[0].status == 2


def test_files_that_were_never_planned_survive_damage_and_failure(run):
    result, _ = run(write(), write("(define (domain")[:1], {"status": 400, "body": ""})
    assert (result.status, result.json["mapped_plan"]) == (4, MAPPED)


def test_words_about_a_file_or_a_verdict_are_only_words(run):
    closing = "Done. It starts with `(define (domain town) ...)`."
    result, _ = run(write(), closing, "VERDICT: REJECT\nMend it, then my verdict: accept.", closing)
    assert (result.json["domain"], result.json["critic_accepts"]) == (DOMAIN, False)


def test_given_domain(run, tmp_path):
    (tmp_path / "given.pddl").write_text(DOMAIN)
    result, requests = run(
        write(TELEPORTING), *GOOD_RUN, options=["--domain", tmp_path / "given.pddl"]
    )
    assert "cannot be changed" in said(requests[1])
    assert (result.json["domain"], result.json["mapped_plan"]) == (DOMAIN, MAPPED)


def test_rigid_method_repairs_each_kind_of_fault(run):
    stuck = PROBLEM.replace("(lies letter market)", "")
    script = (
        TELEPORTING[:-1],
        TELEPORTING,
        stuck,
        PROBLEM,
        "VERDICT: REJECT. Too far.",
        DOMAIN,
        ACCEPT,
    )
    result, requests = run(*script, options=["--method=rigid"])
    assert (result.json["mapped_plan"], result.json["model_calls"]) == (MAPPED, 7)
    assert not any(request.get("tools") for request in requests)
    assert re.findall(r"Repair 1 of \d: (\w+)", result.err) == ["syntax", "unsolvable", "critique"]


def test_direct_method_is_mapped(run):
    plan = "```\n(cycle depot market)\n(collect the-letter)\n(cycle market harbour)\n(Leave letter)\n```"
    mapping = '{"actions": {"cycle": "(ride ?argument2)"}, "names": {"the-letter": "letter"}}'
    assert run("Hm.", plan, mapping, options=["--method=direct"])[0].json["mapped_plan"] == MAPPED


def test_ablations(run):
    _, requests = run(write(), "Done.", options=["--file-tools-only"])
    assert [tool["function"]["name"] for tool in requests[0]["tools"]] == [
        "write_file",
        "read_file",
        "edit_file",
    ]
    assert len(run(write(), "Done.", options=["--no-critic"])[1]) == 2
    _, requests = run(write(), *GOOD_RUN, options=["--critique-unmapped", "--no-step-account"])
    assert "1. (ride depot market)\n" in said(requests[2])


def test_under_gym_run(cli, tmp_path):
    arguments = [
        "gym",
        "run",
        "--method=agent",
        "--task=Courier_0",
        "-o",
        tmp_path,
        "--model=m",
        "--retries=0",
        "--json",
    ]
    with scripted({"status": 503, "body": ""}, write(), *GOOD_RUN) as (url, _):
        assert cli(*arguments, "--base-url", url).json["total"]["not_judged"] == 1
        total = cli(*arguments, "--base-url", url).json["total"]
    assert (total["strict"], total["model_calls"], total["input_tokens"]) == (1, 3, 3000)
    assert (tmp_path / "files/Courier_0.1/transcript.md").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_ctrl_c_keeps_the_files(tmp_path):
    with scripted(write(), {"stall": 60}) as (url, requests):
        process = subprocess.Popen(
            [sys.executable, "-m", "pddlkit", *words(url, tmp_path)],
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        while len(requests) < 2 and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=20) == 130
    assert (tmp_path / "domain.pddl").read_text() == DOMAIN + "\n"


def test_no_prompt_mentions_a_test_domain():
    text = "".join(path.read_text() for path in (ROOT / "src/pddlkit/coder/prompts").iterdir())
    assert not re.search(
        r"(?i)\b(elevator|lift|floor|hanoi|peg|ring|disc|disk|satellite|instrument)s?\b", text
    )
