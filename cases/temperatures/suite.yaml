format: 1
name: Temperatures
reference: ../../reference/temperatures/temperatures.py
languages: [python]

mistakes:
  - program: ../../reference/temperatures/samples/sample-18
    hint: The operator // drops the decimals. Use / for an average.

cases:
  - name: the example
    points: 2
    stdin: "5\n3 -2 8 0 4"
    stdout: |
      Highest: 8
      Lowest: -2
      Average: 2.6
      Days below zero: 1
  - {name: a mild week, points: 2, stdin: "7\n11 14 9 12 15 13 10"}
  - {name: a week of frost, points: 2, stdin: "7\n-4 -1 -7 -3 -9 -6 -2"}
  - {name: the last day is warmest, stdin: "4\n-3 1 5 12"}
  - {name: one day, stdin: "1\n6"}
  - {name: deep winter, points: 2, hidden: true, stdin: "5\n-21 -18 -25 -12 -19"}

  - name: design
    manual: true
    points: 5
    rubric:
      Unclear names: -1
      Repeated code: -1
      No functions: -1
      Dead or leftover code: -0.5
