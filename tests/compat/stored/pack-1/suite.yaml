# Written by grader export. A change here does not change the suite that it came from.
format: 1
name: Stored pack
pack: checks/pack.json
compare: lines

cases:
  - name: lines
    stdin: '5'
    stdout: |
      twice 10

  - name: numbers
    compare: {mode: numbers, tolerance: {absolute: 0.1, relative: 0.1}}
    stdin: '6'
    stdout: |
      twice 12

  - name: crash
    stdin: '0'
    stdout: |
      twice 0

  - name: call
    call: twice(3)
    stdout: ''
    returns: '6'

  - name: generated
    generate:
      inputs:
        - stdin: '3'
          stdout: |
            twice 6
        - stdin: '4'
          stdout: |
            twice 8
