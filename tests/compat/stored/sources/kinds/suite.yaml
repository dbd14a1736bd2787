format: 1
name: Sample of every kind
reference: samples/right.py
languages: [python]

mistakes:
  - program: samples/wrong_values.py
    hint: Every answer is a little off.
  - program: samples/asks_too_soon.py
    hint: Greet before you ask for the age.
  - program: samples/stops_early.py
    hint: Go on to the end.
  - program: samples/wrong_places.py
    hint: Put each answer where the task asks for it.
  - program: samples/raises.py
    hint: Test your program before you hand it in.
  - program: samples/misnames_functions.py
    hint: Name the functions as the task does.
  - program: samples/reads_on_import.py
    hint: Do not read input on import.
  - program: samples/exits_on_import.py
    hint: Do not exit on import.

cases:
  - name: dialogue
    group: talking
    points: 2
    args: [talk]
    dialogue:
      - expect: "Name:"
      - send: Sam
      - expect_regex: (Hello|Hi), Sam
      - expect: "Age:"
      - send: 20
      - expect: "Next year: 21"
  - {name: interactor, group: talking, args: [guess], interactor: oracle.py, stdin: 7}
  - {name: checker, args: [split], stdin: 10, compare: {checker: check_sum.py}}
  - name: output file
    args: [save]
    files: {in.txt: "9\n"}
    output_files: {out.txt: 2 7}
    hint: The answer belongs in out.txt.
  - name: checked file
    args: [save]
    files: {in.txt: "12\n"}
    output_files: [out.txt]
    compare: {checker: check_sum.py}
  - {name: call that returns, points: 1.5, call: describe(13)}
  - {name: call that prints, call: "greet('Sam')"}
  - name: every stream
    args: [refuse]
    stdout: "no"
    stderr: bad input
    output_files: {log.txt: refused}
    exit: 3
  - {name: hidden, hidden: true, points: 3, args: [split], stdin: 987654}
