<?xml version="1.0" encoding="utf-8"?>
<testsuites name="Marked" tests="12" failures="6" errors="0" time="0.150">
  <testsuite errors="0" failures="0" name="sample_a" skipped="0" tests="4" time="0.085">
    <testcase name="prints" classname="sample_a" time="0.017" />
    <testcase name="call" classname="sample_a" time="0.050" />
    <testcase name="talks" classname="sample_a" time="0.018" />
    <testcase name="design" classname="sample_a" time="0.000">
      <system-out>The marker gave 4.5 of 5 points.</system-out>
    </testcase>
  </testsuite>
  <testsuite errors="0" failures="3" name="sample_b" skipped="0" tests="4" time="0.065">
    <testcase name="prints" classname="sample_b" time="0.012">
      <failure type="wrong_output" message="Wrong output: On line 1, you print &quot;no&quot; where &quot;ok&quot; is expected.">Wrong output.
On line 1, you print "no" where "ok" is expected.

Input: (empty)
Expected output:
    1 | ok
      | ^^
Your output:
    1 | no
      | ^^
Each line must match, except for spaces at its end.

To repeat this case:
  grader check hw class/sample_b.py --case prints</failure>
    </testcase>
    <testcase name="call" classname="sample_b" time="0.033">
      <failure type="wrong_output" message="Wrong output: The call returns 2, but 1 is expected.">Wrong output.
The call returns 2, but 1 is expected.

Call:
      | f()
Expected return value:
      | 1
Your return value:
      | 2

To repeat this case:
  grader check hw class/sample_b.py --case call</failure>
    </testcase>
    <testcase name="talks" classname="sample_b" time="0.019">
      <failure type="wrong_output" message="Wrong output: At step 1, the program should print &quot;ok&quot;, but it ended without doing so.">Wrong output.
At step 1, the program should print "ok", but it ended without doing so.

The conversation:
      | no
    ✗ At this point the program should print "ok" (step 1).

To repeat this case:
  grader check hw class/sample_b.py --case talks</failure>
    </testcase>
    <testcase name="design" classname="sample_b" time="0.000">
      <system-out>The marker gave 3 of 5 points.
Unclear names (-2)</system-out>
    </testcase>
  </testsuite>
  <testsuite errors="0" failures="3" name="sample_c" skipped="1" tests="4" time="0.000">
    <testcase name="prints" classname="sample_c" time="0.000">
      <failure type="build_failed" message="Build failed: The program does not compile at sample_c.py, line 1: invalid syntax. Fix the first error, then try again.">Build failed.
The program does not compile at sample_c.py, line 1: invalid syntax. Fix the first error, then try again.
      |   File "sample_c.py", line 1
      |     def (
      |         ^
      | SyntaxError: invalid syntax</failure>
    </testcase>
    <testcase name="call" classname="sample_c" time="0.000">
      <failure type="build_failed" message="Build failed: The program does not compile at sample_c.py, line 1: invalid syntax. Fix the first error, then try again.">Build failed.
The program does not compile at sample_c.py, line 1: invalid syntax. Fix the first error, then try again.
      |   File "sample_c.py", line 1
      |     def (
      |         ^
      | SyntaxError: invalid syntax</failure>
    </testcase>
    <testcase name="talks" classname="sample_c" time="0.000">
      <failure type="build_failed" message="Build failed: The program does not compile at sample_c.py, line 1: invalid syntax. Fix the first error, then try again.">Build failed.
The program does not compile at sample_c.py, line 1: invalid syntax. Fix the first error, then try again.
      |   File "sample_c.py", line 1
      |     def (
      |         ^
      | SyntaxError: invalid syntax</failure>
    </testcase>
    <testcase name="design" classname="sample_c" time="0.000">
      <skipped type="skipped" message="Unmarked: Staff will mark this after reading your work.">Unmarked.
Staff will mark this after reading your work.</skipped>
    </testcase>
  </testsuite>
</testsuites>
