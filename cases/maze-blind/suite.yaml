format: 1
name: Maze, blind
reference: ../../reference/maze-blind/blind.py
interactor: {program: guide.py, terminal: true}

mistakes:
  - program: ../../reference/maze-blind/samples/never_turns_left.py
    hint: Going straight on misses the doors at your side. After each door, turn to the wall that you follow.
  - program: ../../reference/maze-blind/samples/turns_after_done.py
    hint: Any line that you read can be "done", also the one straight after a "go".
  - program: ../../reference/maze-blind/samples/goes_without_looking.py
    hint: A turn changes what you face. Read the next line before you decide to go.

cases:
  - {name: one room, stdin_file: ../maze/mazes/one_room.txt}
  - {name: a dead end, stdin_file: ../maze/mazes/dead_end.txt}
  - {name: a winding way, stdin_file: ../maze/mazes/winding_way.txt}
  - {name: round a pillar, stdin_file: ../maze/mazes/round_a_pillar.txt}
  - {name: random mazes, points: 2, generate: {program: ../maze/random_maze.py, count: 8}}
