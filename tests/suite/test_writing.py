"""This module tests that a suite which the grader writes is read back unchanged."""

from hypothesis import example, given
from hypothesis import strategies as st

from grader.commands.output_folder import write_new_suite
from grader.suite.load import load_suite
from grader.suite.writing import CaseFiles, suite_text

AWKWARD = st.lists(st.sampled_from([*"a #:-|'\"\\\n\n\t\r\0é\x85\u2028\ufeff", "NO", "\udcff"]))
BYTES = AWKWARD.map(lambda parts: "".join(parts).encode("utf-8", "surrogateescape"))


@given(BYTES, BYTES)
@example(b"  a\nb", b" \n\n")
def test_what_is_written_is_read_back_byte_for_byte(tmp_path_factory, stdin, stdout):
    folder, files = tmp_path_factory.mktemp("written"), CaseFiles("cases")
    keys = files.streams("a", stdin, stdout) | {"files": files.named("a", [("f", stdin)])}
    contents = {"suite.yaml": suite_text({"format": 1}, [keys]), **files.files}
    write_new_suite(folder, {type(folder)(name): content for name, content in contents.items()})
    (case,) = load_suite(folder / "suite.yaml").cases
    assert (case.stdin, case.stdout, case.files) == (stdin, stdout, (("f", stdin),))
