import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_tasks import random_task
from support import CASES, EXAMPLES, files

import pddlkit
from pddlkit.language.writer import domain_text, problem_text

FOLDERS = [path.parent for path in sorted(EXAMPLES.glob("**/domain.pddl"))] + CASES
SAMPLES = [
    [(f / n).read_text(encoding="utf-8") for n in ("domain.pddl", "problem.pddl")] for f in FOLDERS
]
PIECES = re.compile(r"[()]|[^\s()]+|\s+")
INSERTS = "( ) () - ? ?x = either not forall when and :action :effect :init define object 1 , ` \0"


def assert_round_trip(task):
    assert pddlkit.parse(domain_text(task.domain), problem_text(task.problem)) == task


@pytest.mark.parametrize("seed", range(100))
def test_written_model_reads_back_equal(seed):
    assert_round_trip(pddlkit.parse(*random_task(seed)))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda path: path.name)
def test_written_sloppy_file_reads_back_equal(folder):
    if all(each.severity == "warning" for each in pddlkit.check(*files(folder))):
        assert_round_trip(pddlkit.load(*files(folder)))
    else:
        with pytest.raises(pddlkit.PddlError):
            pddlkit.load(*files(folder))


@settings(max_examples=1000)
@given(st.sampled_from(SAMPLES), st.integers(0, 1), st.randoms(use_true_random=False))
def test_mangled_text_gives_only_diagnostics(sample, which, random):
    pieces = PIECES.findall(sample[which])
    for _ in range(random.randint(1, 4)):
        at = random.randrange(len(pieces))
        new = random.choice(["", random.choice(pieces), random.choice(INSERTS.split())])
        pieces[at : at + random.randint(0, 2)] = [f" {new} "]
    mangled = [*sample[:which], "".join(pieces), *sample[which + 1 :]]
    found = pddlkit.check_text(*mangled)
    for each in found:
        assert 1 <= each.line <= mangled[each.file == "problem.pddl"].count("\n") + 1
        assert each.code in str(each)
    if all(each.severity == "warning" for each in found):
        assert pddlkit.build(pddlkit.parse(*mangled), max_states=5).num_states
