"""This module tests generated cases, input validators and the search for a smaller input."""

import json

import pytest
from harness import kinds, shown, snapshot

from grader.core.errors import UserError
from grader.grading.diagnose.minimize import RUNS_A_CASE
from grader.grading.prepare import prepare_suite

# In Perl, since these start thousands of times.
FILES = {
    "sum.pl": "$sum += $_ for map split, <STDIN>; print $sum + 0",
    "gen.pl": "srand $ARGV[0]; print 1 + int rand 20, ' ', 1 + int rand 20, $/ for 1..$ARGV[1]",
    "valid.pl": "$_ = join '', <STDIN>; exit(/\\d/ && !/[^\\d\\s]/ ? 0 : 1)",
}
SKIPS_13 = "$sum += $_ for grep $_ != 13, map split, <STDIN>; print $sum + 0"
RANDOM = {"name": "random", "generate": {"program": "gen.pl", "count": 12}}
LISTED = {"name": "listed", "stdin": "4 5\n6 13 8\n9 10\n"}


@pytest.fixture
def work(work):
    work.write(FILES, "hw")
    return work


def suite(*cases, **keys):
    return {"reference": "sum.pl", "validator": "valid.pl", "cases": cases, **keys}


def smallest(case):
    return case.counterexample and case.counterexample.evidence.stdin


def test_generated_and_ordinary_cases_shrink_alike_and_keep_their_scores(work):
    cases = RANDOM, LISTED, {"stdin": "1 2"}
    grade = work.grade({"a.pl": SKIPS_13}, suite(*cases))
    assert list(map(smallest, grade.cases)) == ["13\n", "13\n", None]
    assert grade.cases[1].evidence.stdin == LISTED["stdin"]
    plain = work.grade({"a.pl": SKIPS_13}, suite(*cases, validator=""))
    assert [case.score for case in plain.cases] == [case.score for case in grade.cases] == [0, 0, 1]


def test_without_a_validator_no_input_is_made_up(work):
    random, listed = work.grade({"a.pl": SKIPS_13}, suite(RANDOM, LISTED, validator="")).cases
    assert smallest(random) == random.evidence.stdin
    assert len(smallest(random).split()) > 1
    assert listed.counterexample is None
    assert "smallest generated input" in shown(random)


@pytest.mark.slow
def test_the_generator_gets_the_same_seeds_and_sizes_from_1_up(work):
    work.write({"gen.pl": 'print "@ARGV"', "sum.pl": "print 1"}, "hw")
    loaded = work.load(suite(RANDOM, RANDOM | {"name": "other", "hidden": True}))
    first, second = (prepare_suite(loaded, work.session, True).suite.cases for _ in range(2))
    assert first == second
    calls = [[each.stdin.split() for each in case.generated] for case in first]
    assert sorted(int(size) for _, size in calls[0]) == list(range(1, 13))
    assert len({seed for case in calls for seed, _ in case}) == 24


def test_shrinking_keeps_the_same_failure(work):
    code = f"@all = <STDIN>; die if @all < 2; {SKIPS_13.replace('<STDIN>', '@all')}"
    (case,) = work.grade({"a.pl": code}, suite(LISTED)).cases
    assert smallest(case).count("\n") == 2
    assert "13" in smallest(case).split()


def test_an_input_that_the_reference_fails_is_no_counterexample(work):
    work.write({"sum.pl": FILES["sum.pl"] + "; exit 1 if $sum < 14"}, "hw")
    (case,) = work.grade({"a.pl": SKIPS_13}, suite(LISTED)).cases
    assert len(smallest(case).split()) == 2


def test_a_case_that_states_only_a_part_of_the_output_is_not_shrunk(work):
    work.write({"sum.pl": FILES["sum.pl"] + "; print ' in all'"}, "hw")
    (case,) = work.grade(
        {"a.pl": SKIPS_13}, suite(LISTED | {"stdout": "55"}, compare="contains")
    ).cases
    assert case.verdict == "wrong_output"
    assert case.counterexample is None


@pytest.mark.slow
def test_the_budget_is_counted_in_runs(work):
    code = "$sum += $_ for @all = map split, <STDIN>; print @all == 400 ? 0 : $sum"
    grade = work.grade({"a.pl": code}, suite({"stdin": "".join(f"{n}\n" for n in range(400))}))
    assert smallest(grade.cases[0]).startswith("0\n1\n")
    assert 50 < grade.runs < RUNS_A_CASE / 2


@pytest.mark.slow
def test_a_broken_input_validator_changes_no_score(work):
    work.write({"valid.pl": "my $x = ;"}, "hw")
    done = work.grade_class({"a.pl": SKIPS_13}, suite(LISTED, {"stdin": "1"}))
    assert (done.returncode, work.scores()) == (0, {"a": 1})
    assert "the validator valid.pl cannot be run" in done.stdout


@pytest.mark.slow
def test_every_report_shows_the_counterexample_but_none_of_a_hidden_case(work):
    work.write({"secret.pl": "print '777777 13 ', $ARGV[0]"}, "hw")
    secret = {"name": "secret", "hidden": True, "generate": {"program": "secret.pl", "count": 2}}
    cases = secret, {"hidden": True, "stdin": "777777 13"}, LISTED
    work.grade_class({"a.pl": SKIPS_13}, suite(*cases))
    done = work.cli("check", "--all", "hw", "class/a.pl", "-o", "mine")
    found = work.submissions("mine")["a"]["cases"]
    assert [case.get("counterexample") for case in found] == [
        None,
        None,
        {"stdin": "13\n", "expected": "13", "actual": "0", "stderr": ""},
    ]
    for name in ("mine/index.html", "mine/junit.xml", "out/students/a.html", "out/junit.xml"):
        assert "A smaller input" in work.read(name)
    assert "A smaller input" in done.stdout
    assert "777777" in json.dumps(work.submissions())
    given = snapshot(work.folder / "mine") | snapshot(work.folder / "out/students")
    assert not any(b"777777" in text for text in (*given.values(), done.stdout.encode()))


def test_a_program_cannot_read_the_generator_or_the_validator(work, confinable):
    paths = " ".join(str(work.folder / "hw" / name) for name in FILES)
    counts_readable = {"a.pl": f"print 0 + grep open(F, $_), qw({paths})"}
    (case,) = work.grade(counts_readable, suite({"stdin": "0"})).cases
    assert (case.verdict, kinds(case)) == ("passed", [])
    # Unconfined, it reads them all, so the paths are right.
    work.grade_class(counts_readable, suite({"stdin": "0"}), "--no-isolation")
    assert work.submissions()["a"]["cases"][0]["evidence"]["actual"] == str(len(FILES))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("cases:\n- generate: {program: gen.pl}", "yaml:2: generated inputs need a reference"),
        ("reference: sum.pl\ncases:\n- generate: {count: 3}", "yaml:3: no program is named"),
        ("reference: sum.pl\ncases:\n- generate: {program: gem.pl}", 'Did you mean "gen.pl"'),
        ("reference: sum.pl\ncases:\n- generate: {program: gen.pl, count: 0}", "Use 1 to 1000"),
        ("reference: sum.pl\ncases:\n- generate: {program: gen.pl}\n  stdin: 1", "yaml:4: a gen"),
        ("reference: sum.pl\ncases:\n- generate: {program: valid.pl}", "yaml:3: the generator"),
        ("validator: no.pl\ncases: [stdout: 1]", 'yaml:1: the file "no.pl" does not exist'),
        ("mistakes:\n- hint: a\ncases: [stdout: 1]", "yaml:2: this mistake has no program"),
    ],
)
def test_a_wrong_key_is_refused_with_its_line(work, text, words):
    with pytest.raises(UserError) as error:
        work.grade({"a.pl": SKIPS_13}, text)
    assert words in str(error.value)
