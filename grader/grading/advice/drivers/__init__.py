"""These files run inside the student's process, to watch it and to try edits. They know no answer.

They share one protocol. GRADER_EDIT is the number of the edit to use, or 0 for none. After
GRADER_STEPS steps, the program ends with the status 113. With no such limit, it is watched, and
`.grader-probe/trace` gets these lines, with tabs between the fields:

- `reached FILE LINE`, when a line first runs. A compiled program gives its site's number as LINE.
- `window STEPS`, and then `ran FILE LINE COUNT` for each line that has run lately.
- `values FILE LINE TEXT`, when an exception is raised there.

Python and Java start slowly, so with `.grader-probe/request` they run many edits in one process.
For each, `.grader-probe/runs` gets a line with the exit status and the size of each output (-1 if
it is missing), followed by those outputs: stdout, stderr and the files to collect.
"""
