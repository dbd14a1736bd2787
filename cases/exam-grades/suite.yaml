format: 1
name: Exam grades
reference: ../../reference/exam-grades/grades.py
compare: {tolerance: {absolute: 0.01}}
validator: whole_numbers.py

mistakes:
  - program: ../../reference/exam-grades/samples/whole_division.py
    hint: Dividing whole numbers can drop the fraction. The average needs it.
  - program: ../../reference/exam-grades/samples/halves_to_even.py
    hint: Halves go up, so 70.5 becomes 71. Many built-in ways of rounding give 70.
  - program: ../../reference/exam-grades/samples/reads_past_the_stop.py
    hint: Stop reading at the first -1.
  - program: ../../reference/exam-grades/samples/any_negative_stops.py
    hint: Only -1 stops the reading. Other negative numbers are ignored.
  - program: ../../reference/exam-grades/samples/ends_left_out.py
    hint: 0 and 100 are both grades.
  - program: ../../reference/exam-grades/samples/divides_by_zero.py
    hint: With no grades there is no average. Test for that before you divide.

cases:
  - name: three grades
    points: 2
    stdin: "70\n80\n65\n-1"
    stdout: |
      count 3
      average 71.6667
      rounded 72

  - name: a whole average still has decimals
    stdin: "70\n80\n-1"
    compare: regex
    stdout: 'average \d+\.\d\d'
    hint: Print the average with two or more decimals, as in 75.00.

  - name: the other numbers have none
    stdin: "70\n80\n-1"
    compare: {mode: lines, ignore: 'average.*'}

  - {name: one grade, stdin: "88\n-1"}
  - {name: several on a line, stdin: 50 60 70 81 -1}
  - {name: no stop signal, stdin: "90\n70"}
  - {name: nothing after the stop counts, stdin: "40\n-1\n100\n200\n-1"}
  - {name: 0 and 100 are grades, stdin: "0\n100\n100\n100\n-1"}
  - {name: a 0 alone is a grade, stdin: "0\n-1"}
  - {name: 101 and -2 are ignored, stdin: "101\n60\n-2\n80\n-1"}
  - {name: a half goes up to an odd number, stdin: "70\n71\n-1"}
  - {name: a half goes up to an even number, stdin: "71\n72\n-1"}
  - {name: less than a half goes down, stdin: "70\n70\n70\n71\n71\n-1"}
  - {name: only the stop signal, stdin: -1}
  - {name: only ignored numbers, stdin: "500\n-30\n-1"}
  - {name: empty input, stdin: ""}
  - {name: random grades, generate: {program: random_grades.py, count: 8}}
