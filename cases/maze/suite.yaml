format: 1
name: Maze
reference: ../../reference/maze/maze.py
compare: {checker: check_route.py}

mistakes:
  - program: ../../reference/maze/samples/moves_by_cell.py
    hint: One move leads from a room to the next room, which is two cells on in the drawing.
  - program: ../../reference/maze/samples/north_is_down.py
    hint: North is up, towards row 0.
  - program: ../../reference/maze/samples/stops_in_last_row.py
    hint: The goal is in the last row and the last column. Test both.

cases:
  - {name: one room, stdin_file: mazes/one_room.txt}
  - {name: a dead end, stdin_file: mazes/dead_end.txt, stdout: S E}
  - {name: a winding way, stdin_file: mazes/winding_way.txt}
  - {name: round a pillar, stdin_file: mazes/round_a_pillar.txt}
  - {name: random mazes, points: 2, generate: {program: random_maze.py, count: 8}}
