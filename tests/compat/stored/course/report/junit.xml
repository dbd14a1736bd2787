<?xml version="1.0" encoding="utf-8"?>
<testsuites name="Sample homework" tests="9" failures="5" errors="0" time="0.017">
  <testsuite errors="0" failures="0" name="sample_a" skipped="0" tests="3" time="0.005">
    <testcase name="positive" classname="sample_a" time="0.002" />
    <testcase name="negative" classname="sample_a" time="0.002" />
    <testcase name="hidden" classname="sample_a" time="0.002" />
  </testsuite>
  <testsuite errors="0" failures="2" name="sample_b" skipped="0" tests="3" time="0.006">
    <testcase name="positive" classname="sample_b" time="0.002" />
    <testcase name="negative" classname="sample_b" time="0.002">
      <failure type="wrong_output" message="Wrong output: On line 1, you print &quot;-4&quot; where &quot;4&quot; is expected.">Wrong output.
On line 1, you print "-4" where "4" is expected.

Input:
      | -4
Expected output:
    1 | 4
      | ^
Your output:
    1 | -4
      | ^^
Each line must match, but for spaces at its end.

To repeat this case:
  grader check hw class/sample_b.sh --case negative</failure>
    </testcase>
    <testcase name="hidden" classname="sample_b" time="0.002">
      <failure type="wrong_output" message="Wrong output: On line 1, you print &quot;-70&quot; where &quot;70&quot; is expected.">Wrong output.
On line 1, you print "-70" where "70" is expected.

Input:
      | -70
Expected output:
    1 | 70
      | ^^
Your output:
    1 | -70
      | ^^^
Each line must match, but for spaces at its end.

To repeat this case:
  grader check hw class/sample_b.sh --case hidden</failure>
    </testcase>
  </testsuite>
  <testsuite errors="0" failures="3" name="sample_c" skipped="0" tests="3" time="0.006">
    <testcase name="positive" classname="sample_c" time="0.002">
      <failure type="wrong_output" message="Wrong output: On line 1, you print &quot;0&quot; where &quot;3&quot; is expected.">Wrong output.
On line 1, you print "0" where "3" is expected.

Input:
      | 3
Expected output:
    1 | 3
      | ^
Your output:
    1 | 0
      | ^
Each line must match, but for spaces at its end.

To repeat this case:
  grader check hw class/sample_c.sh --case positive</failure>
    </testcase>
    <testcase name="negative" classname="sample_c" time="0.002">
      <failure type="wrong_output" message="Wrong output: On line 1, you print &quot;0&quot; where &quot;4&quot; is expected.">Wrong output.
On line 1, you print "0" where "4" is expected.

Input:
      | -4
Expected output:
    1 | 4
      | ^
Your output:
    1 | 0
      | ^
Each line must match, but for spaces at its end.

To repeat this case:
  grader check hw class/sample_c.sh --case negative</failure>
    </testcase>
    <testcase name="hidden" classname="sample_c" time="0.002">
      <failure type="wrong_output" message="Wrong output: On line 1, you print &quot;0&quot; where &quot;70&quot; is expected.">Wrong output.
On line 1, you print "0" where "70" is expected.

Input:
      | -70
Expected output:
    1 | 70
      | ^^
Your output:
    1 | 0
      | ^
Each line must match, but for spaces at its end.

To repeat this case:
  grader check hw class/sample_c.sh --case hidden</failure>
    </testcase>
  </testsuite>
</testsuites>
