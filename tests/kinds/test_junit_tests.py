"""JUnit 4's and JUnit 5's tests as cases."""

import pytest
from harness import need, said, shown, snapshot, unavailable

from grader.kinds.unit_tests import junit_driver as junit

pytestmark = pytest.mark.slow
SUITE = {"limits": {"time": "0.5s"}, "cases": [{"tests": "tests"}]}
CALC = """\
package calc;
public class Calc {
    public int add(int a, int b) { System.out.println("debug"); return Math.abs(a) + b; }
    public int first(int[] xs) { return xs[0]; }
    public void spin() { while (true) {} }
    public void quit() { System.exit(0); }
}
"""
TESTS = """\
    private Calc calc;
    @BEFORE public void prepare() { calc = new Calc(); }
    @Test public void a_adds() { assertEquals(3, calc.add(1, 2)); }
    @Test public void b_signs() { assertEquals(1, calc.add(-1, 2)); }
    @Test public void c_crashes() { calc.first(new int[0]); }
    @Test public void d_spins() { calc.spin(); }
    @Test public void e_quits() { calc.quit(); }
    @Test public void f_is_missing() {
        try { calc.times(2, 3); } catch (Throwable ignored) {}
    }
    @Test public void g_adds_again() { assertEquals(2, calc.add(1, 1)); }
    @OFF @Test public void h_later() {}
"""
JUNIT4 = {
    "CalcTest.java": "package calc; import org.junit.*; import static org.junit.Assert.*;\n"
    "public class CalcTest {\n" + TESTS.replace("BEFORE", "Before").replace("OFF", "Ignore") + "}",
    "ManyTest.java": """\
package calc; import org.junit.*; import org.junit.runners.*;
@org.junit.runner.RunWith(Parameterized.class)
public class ManyTest {
    @Parameterized.Parameters(name = "{0}")
    public static Object[] data() { return new Object[] {5, -5}; }
    @Parameterized.Parameter public int n;
    @Test public void many() { Assert.assertEquals(n, new Calc().add(n, 0)); }
}""",
}
JUNIT5 = {
    "CalcTest.java": "package calc; import org.junit.jupiter.api.*;"
    "import static org.junit.jupiter.api.Assertions.*;\nclass CalcTest {\n"
    + TESTS.replace("BEFORE", "BeforeEach").replace("OFF", "Disabled")
    + """@Nested class Many {
        @org.junit.jupiter.params.ParameterizedTest
        @org.junit.jupiter.params.provider.ValueSource(ints = {5, -5})
        void many(int n) { assertEquals(n, calc.add(n, 0)); }
    }}"""
}


@pytest.fixture(autouse=True)
def _toolchain():
    need("javac")
    if not all((junit.SYSTEM_JARS / f"{v.jars[0]}.jar").exists() for v in junit.VERSIONS.values()):
        unavailable("JUnit is not installed")


@pytest.mark.parametrize("tests", [JUNIT4, JUNIT5], ids=["4", "5"])
def test_each_test_is_a_case_and_loses_only_itself(work, tests):
    work.write(tests, "hw/tests")
    files = {
        "Calc.java": CALC,
        "Unused.java": "class Unused {",
        "CalcTest.java": "class CalcTest {",
    }
    files["Test.java"] = "package calc; class Test { public static void main(String[] a) {} }"
    cases = {case.name: case for case in work.grade(files, SUITE).cases}
    assert {name: case.verdict for name, case in cases.items()} == {
        "a_adds": "passed",
        "b_signs": "wrong_output",
        "c_crashes": "crashed",
        "d_spins": "timeout",
        "e_quits": "crashed",
        "f_is_missing": "build_failed",
        "g_adds_again": "passed",
        "many[5]": "passed",
        "many[-5]": "wrong_output",
    }
    assert said(cases["b_signs"]) == "The test expects 1, but your code gives 3."
    assert "calc.add(-1, 2)" in shown(cases["b_signs"]) and "debug" in shown(cases["b_signs"])
    assert "crashed at Calc.java, line 4" in said(cases["c_crashes"])
    assert "stopped at Calc.java, line 5" in said(cases["d_spins"])
    assert "exited at Calc.java, line 6" in said(cases["e_quits"])
    assert "cannot find symbol: method times(int,int)" in said(cases["f_is_missing"])


def test_a_broken_class_loses_only_its_own_tests_and_hidden_ones_stay_secret(work):
    head = "import org.junit.*;\npublic class "
    tests = {
        "ATest.java": head + "ATest {\n@Test public void one() { Assert.assertEquals(1, A.n); }\n"
        'static String word = "zebra";\n@Test public void secret() { A.zebra(word); }\n}',
        "BTest.java": head + "BTest { @Test public void two() { new B(); } }",
    }
    work.write(tests, "hw/tests")
    solution = {"A.java": "class A { static int n = 1; static void zebra(String s) {} }"}
    work.write({**solution, "B.java": "class B {}"}, "hw/solution")
    entries = [{"tests": "tests"}, {"tests": "tests", "select": "secret", "hidden": True}]
    files = {"ann/A.java": "class A { static int n = 1; }", "ann/B.java": "class B { int }"}
    work.grade_class(files, {"reference": "solution", "cases": entries})
    one, two, secret = work.submissions()["ann"]["cases"]
    assert [each["verdict"] for each in (one, two, secret)] == ["passed", *["build_failed"] * 2]
    assert "does not compile at B.java, line 1" in two["findings"][0]["message"]
    assert work.cli("export", "student", "hw", "-o", "pack").returncode == 0
    seen = snapshot(work.folder / "out/students") | snapshot(work.folder / "pack")
    texts = (text for path, text in seen.items() if path.suffix not in (".whl", ".jar"))
    assert not any(b"zebra" in text for text in texts)


def test_resources_are_found_and_a_wrong_package_is_corrected(work):
    test = """package lab; public class ATest extends junit.framework.TestCase { \
public void testA() { assertNotNull(A.class.getResource("/top.txt")); } \
public void testB() { assertNotNull(A.class.getResource("near.txt")); } }"""
    files = {"java/lab/ATest.java": test, "java/lab/near.txt": "", "resources/top.txt": ""}
    work.write(files, "hw/src/test")
    suite = {"cases": [{"tests": "src/test/java"}]}
    assert work.grade({"A.java": "package hw1; public class A {}"}, suite).score == 2


def test_a_missing_junit_or_library_is_not_the_students_fault(work, monkeypatch):
    test = (
        "import org.junit.*; import org.unheard.Of; public class ATest { @Test public void a() {} }"
    )
    work.write({"ATest.java": test}, "hw/tests")
    (case,) = work.grade({"A.java": "class A {}"}, SUITE).cases
    assert case.verdict == "error" and "package org.unheard does not exist" in said(case)
    monkeypatch.setattr(junit, "SYSTEM_JARS", work.folder)
    (case,) = work.grade({"A.java": "class A {}"}, SUITE).cases
    assert case.verdict == "error" and "The tests need JUnit 4" in said(case)
