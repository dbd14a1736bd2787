# Written by grader export. A change here does not change the suite that it came from.
format: 1
name: Sample of crashes
pack: checks/pack.json
compare: lines
languages: [python, c]

cases:
  - name: index
    args: [index]
    stdout: ok

  - name: key
    args: [key]
    stdout: ok

  - name: division
    args: [division]
    stdout: ok

  - name: none
    args: [none]
    stdout: ok

  - name: number
    args: [number]
    stdout: ok

  - name: unpack
    args: [unpack]
    stdout: ok

  - name: name
    args: [name]
    stdout: ok

  - name: member
    args: [member]
    stdout: ok

  - name: type
    args: [type]
    stdout: ok

  - name: recursion
    args: [recursion]
    stdout: ok

  - name: overflow
    args: [overflow]
    stdout: ok

  - name: input
    args: [input]
    stdout: ok

  - name: file
    args: [file]
    stdout: ok

  - name: module
    args: [module]
    stdout: ok

  - name: assertion
    args: [assertion]
    stdout: ok

  - name: exception
    args: [exception]
    stdout: ok

  - name: status
    args: [status]
    stdout: ok
