"""Judges a route. Arguments: the input, the reference's answer and a folder for feedback."""

import sys
from pathlib import Path
from typing import NoReturn

RIGHT, WRONG = 42, 43
STEPS = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}


def reject(reason: str) -> NoReturn:
    Path(sys.argv[3], "teammessage.txt").write_text(reason)
    sys.exit(WRONG)


size, *maze = Path(sys.argv[1]).read_text().split()
n = int(size)
route = "".join(sys.stdin.buffer.read().decode(errors="replace").split())
if stray := next((move for move in route if move not in STEPS), None):
    reject(f"You print {stray!r}, but only the moves N, E, S and W are allowed.")
if len(route) > 8 * n * n:
    reject(f"Your route has {len(route)} moves, and {8 * n * n} is the most for this maze.")

row = column = 1
for number, move in enumerate(route, start=1):
    down, right = STEPS[move]
    if maze[row + down][column + right] == "#":
        reject(f"Move {number} walks into a wall. It goes {move} from row {row}, column {column}.")
    row, column = row + 2 * down, column + 2 * right
if row == column == 2 * n - 1:
    sys.exit(RIGHT)
reject(f"Your route ends at row {row}, column {column}, which is not the lower right room.")
