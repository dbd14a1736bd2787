"""This module tests that the first thing a student reads about a wrong output is its real cause."""

import re

import pytest
from harness import ROOT, judged, kinds, said, shown, snapshot

from grader.judge.explain.pattern_words import pattern_in_words

BLACKJACK = (ROOT / "reference/blackjack/blackjack.py").read_text()
ASKS = "Player: 10 7 (17)\nHit? (y/n) "
ENDS = "Dealer: 10 6 (16)\nPlayer wins.\n"
CHOICE = [{"expect": "More? "}, {"send": "y"}, {"expect": "Here is 1."}]


def blackjack(work, old, new, case):
    work.write({"game.py": BLACKJACK.replace(old, new)})
    return work.cli("check", "blackjack", "game.py", "--case", case).stdout


@pytest.mark.parametrize("complaint", ["", "Invalid answer.\n"])
def test_asking_again_after_a_valid_answer(complaint):
    result = judged(ASKS + ENDS, f"{ASKS}{complaint}Hit? (y/n) {ENDS}", stdin=b"n\n")
    [finding] = result.findings
    assert 'asks "Hit? (y/n)" again, after an answer that it should accept' in finding.message


@pytest.mark.parametrize(
    ("expected", "actual", "stdin"),
    [
        (ASKS + ENDS, f"{ASKS}Hit? (y/n) {ENDS}", b""),
        (f"{ASKS}Too big\nHit? (y/n) {ENDS}", f"{ASKS}Hit? (y/n) {ENDS}", b"x\nn\n"),
        (ASKS + ENDS, f"{ASKS}Player: 10 7 2 (19)\nHit? (y/n) {ENDS}", b"n\n"),
        ("Sum 5\nDone\n", "Sum 5\nSum 5\nDone\n", b"5\n"),
    ],
    ids=["no answer", "a missing complaint", "a wrong move", "no prompt"],
)
def test_other_repeats_are_not_put_down_to_the_answer(expected, actual, stdin):
    result = judged(expected, actual, stdin=stdin)
    assert result.findings
    assert "should accept" not in said(result)


def test_asking_again_in_a_dialogue(work):
    case = work.case("while input('More? ').lower != 'y': pass", dialogue=CHOICE)
    assert said(case).endswith('but it asks "More?" again. It should accept the answer "y".')


def test_a_dialogue_that_expects_a_complaint_does_not_call_the_answer_valid(work):
    steps = [*CHOICE[:2], {"expect": "Invalid answer."}]
    case = work.case("while True: input('More? ')", dialogue=steps)
    assert kinds(case) == ["waiting_for_input"]
    assert "should accept" not in said(case)


@pytest.mark.parametrize("later", ["Player busts.", "dealer wins.", "Dealer"])
def test_a_wrong_value_comes_before_what_follows_from_it(later):
    result = judged("Total 21\nDealer wins.", f"Total 31\n{later}")
    assert re.match(r'On output line 1, you print "(Total )?31"', said(result))


@pytest.mark.parametrize(
    ("expected", "actual", "is_wording"),
    [
        ("Dealer shows: K", "Dealer has: K", True),
        ("Hit? (y/n) Dealer: 16", "Hit or stay (y/n)? Dealer: 16", True),
        ("Dealer shows: K", "Dealer shows: Q", False),
        ("Case 1: 5", "Case 2: 5", False),
        ("Dealer wins.", "Player wins.", False),
    ],
)
def test_other_words_in_a_label_are_other_wording(expected, actual, is_wording):
    [finding] = judged(expected, actual).findings
    assert ("the wording differs" in finding.message) is is_wording


@pytest.mark.slow
@pytest.mark.parametrize("case", ["the example", "a shuffled deck"])
@pytest.mark.parametrize(
    ("old", "new"), [("Dealer shows:", "Dealer has:"), ("Hit? (y/n)", "Another card?")]
)
def test_a_reworded_dialogue_is_neither_random_nor_waiting(work, old, new, case):
    text = blackjack(work, old, new, case)
    assert f'the wording differs: you print "{new}' in text
    assert "random numbers" not in text
    assert not re.search("wait(s|ing) for input", text)


def test_a_value_that_varies_is_still_noticed_in_a_dialogue(work):
    code = "import random; print('The sum of the two is', random.randrange(10**5, 10**6))"
    case = work.case(code, dialogue=[{"expect": "The sum of the two is 5"}])
    assert "unstable_output" in kinds(case)


def test_a_line_that_gives_way_to_others_is_named_first():
    result = judged(
        "ERROR: bad card 1X", "CLUBS 10 6 2\nDIAMONDS A Q 3\nHEARTS K J 7 5 3\nSPADES A"
    )
    assert said(result).startswith('"ERROR: bad card 1X" is expected, but you print other lines')


@pytest.mark.parametrize(
    ("expected", "actual", "mode"),
    [
        ("1\n2\n3", "1\n5\n6", "lines"),
        ("a\nb\nc", "A\nB\nC", "lines"),
        ("a\nb\nc", "c\nb\na", "lines"),
        ("a\nb\nc", "a\nc", "lines"),
        ("a", "1\n2\na", "lines"),
        ("a b", "a  b\0", "lines"),
        ("a\nb\n", "a \n\nb", "exact"),
        ("10 6\nQ 10", "T 6\nQ T", "words"),
        ("1 2", "1 2\n3", "numbers"),
        ("a\nb", "b\n\na", "unordered"),
    ],
)
def test_a_line_of_output_is_always_called_one(expected, actual, mode):
    before = re.findall(r"(\w*) ?\b[Ll]ines? \d", said(judged(expected, actual, mode)))
    assert {word.lower() for word in before} == {"output"}


def test_a_line_of_a_file_or_the_error_output_is_not_called_output(work):
    errors = judged("", "", stderr=b"1\n3\n", due_stderr=b"1\n2\n")
    assert said(errors).startswith("In the error output: On line 2, ")
    code = "open('out.txt', 'w').write('1\\n3\\n')"
    file = work.case(code, stdout="", output_files={"out.txt": "1\n2\n"})
    assert said(file).startswith("In the file out.txt: On line 2, ")


def test_a_pattern_is_described_and_not_shown_as_output():
    result = judged(r"average \d+\.\d\d", "average 75", "regex")
    assert "A description of what the output must contain:" in shown(result)
    assert "Expected output" not in shown(result)
    assert "\\d" not in shown(result)
    assert result.evidence.expected == r"average \d+\.\d\d"


def test_a_pattern_with_no_simple_words_is_called_a_pattern():
    text = shown(judged(r"(\w)\1", "ab", "regex"))
    assert "A pattern (regular expression) that the output must match:" in text


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        (r"average \d+\.\d\d", "average <digits>.<2 digits>"),
        ("(Hello|Hi), Sam\n", "<Hello or Hi>, Sam"),
        (
            r"(?i)^total:\s*-?[1-5x]$",
            "<start of line>total: <optional -><1 to 5 or x><end of line>",
        ),
        (r"(ab){2}.*\(\d{2,}\)", "abab<any text>(<2 or more digits>)"),
        ("(?:ab)+", "<1 or more times: ab>"),
        ("a(?!b)", ""),
        ("a{,3}", ""),
    ],
)
def test_a_pattern_in_words(pattern, words):
    assert pattern_in_words(pattern) == words


@pytest.mark.slow
@pytest.mark.parametrize("suite", ["hw", "pack"])
def test_the_references_output_is_the_example_for_a_pattern(work, suite):
    cases = [
        {"compare": "regex", "stdout": r"is \d+"},
        {"dialogue": [{"expect_regex": r"is \d+"}]},
        {"compare": "regex", "stdout": r"is \d+", "args": ["SECRET"], "hidden": True},
    ]
    work.suite({"reference": "right.py", "cases": cases})
    work.write({"hw/right.py": "import sys; print('It is 42', *sys.argv[1:])", "a.py": "print(1)"})
    assert work.cli("export", "student", "hw", "-o", "pack").returncode == 0
    text = work.cli("check", suite, "a.py", "--all").stdout
    assert re.search(r"An example of a correct output:\s+\| It is 42\n", text)
    assert re.search(r"An example of a correct run:\s+\| It is 42\n", text)
    assert not any(b"SECRET" in content for content in snapshot(work.folder / "pack").values())
    assert "SECRET" not in text


def test_a_wrong_last_word_of_a_step_is_quoted(work):
    case = work.case(
        "print('The sum of the two is 71')", dialogue=[{"expect": "The sum of the two is 5"}]
    )
    assert 'you print "The sum of the two is 71" where' in said(case)
