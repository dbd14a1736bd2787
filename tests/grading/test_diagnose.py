"""This module tests the findings that come from other cases or from running a case again."""

from harness import kinds


def test_a_single_swap_is_a_substitution_if_another_case_repeats_it(work):
    cases = [{"stdin": text, "stdout": text} for text in ("10 4", "10 10")]
    case = work.grade({"a.pl": "print <STDIN> =~ s/10/T/gr"}, {"cases": cases}).cases[0]
    assert kinds(case) == ["substitution"]
    assert "T instead of 10, as you do in other cases. On output line 1" in case.findings[0].message


def test_output_that_varies_is_pointed_out_unless_the_comparison_ignores_that_part(work):
    code = "import os; print('id', os.urandom(8).hex()); print(41)"
    assert kinds(work.case(code, stdout="42"))[0] == "unstable_output"
    assert kinds(work.case(code, stdout="42", compare={"ignore": ["^id .*\n"]})) == ["wrong_value"]
