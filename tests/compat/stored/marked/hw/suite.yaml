name: Marked
late: {due: 2026-03-04 23:59, timezone: Europe/Berlin, per_day: 1}
cases:
  - {name: prints, stdout: ok}
  - {name: call, call: f(), returns: 1}
  - {name: talks, dialogue: [expect: ok], hidden: true}
  - {name: design, manual: true, points: 5, rubric: {Unclear names: -1}}
