# Written by grader export. A change here does not change the suite that it came from.
format: 1
name: Sample of every kind
pack: checks/pack.json
compare: lines
languages: [python]
groups:
  talking: {}

cases:
  - name: dialogue
    group: talking
    args: [talk]
    dialogue:
      - expect: 'Name:'
      - send: Sam
      - expect_regex: (Hello|Hi), Sam
      - expect: 'Age:'
      - send: '20'
      - expect: 'Next year: 21'
    points: 2

  - name: interactor
    group: talking
    args: [guess]
    interactor: checks/interactors/oracle.py
    stdin: '7'

  - name: checker
    args: [split]
    compare: {mode: lines, checker: checks/checkers/check_sum.py}
    stdin: '10'
    stdout: |
      1 9

  - name: output file
    hint: The answer belongs in out.txt.
    args: [save]
    files:
      in.txt: |
        9
    stdout: ''
    output_files:
      out.txt: 2 7

  - name: checked file
    args: [save]
    files:
      in.txt: |
        12
    compare: {mode: lines, checker: checks/checkers/check_sum.py}
    stdout: ''
    output_files:
      out.txt: |
        2 10

  - name: call that returns
    call: describe(13)
    points: 1.5
    stdout: ''
    returns: '{''n'': 13, ''half'': 6.5, ''digits'': [''1'', ''3''], ''more'': (True, None, b''x'', {13})}'

  - name: call that prints
    call: greet('Sam')
    stdout: |
      Hello, Sam

  - name: every stream
    args: [refuse]
    stdout: 'no'
    output_files:
      log.txt: refused
    stderr: bad input
    exit: 3

  - name: hidden
    hidden: true
    args: [split]
    points: 3
    stdin: '987654'
    stdout: |
      1 987653
