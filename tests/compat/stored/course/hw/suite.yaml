format: 1
name: Sample homework
cases:
  - {name: positive, points: 2, stdin: 3, stdout: 3}
  - {name: negative, points: 3, stdin: -4, stdout: 4}
  - {name: hidden, hidden: true, stdin: -70, stdout: 70}
