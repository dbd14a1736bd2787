"""Leads a program through a maze. Arguments: the input, an answer and a folder for feedback."""

import sys
from pathlib import Path
from typing import NoReturn

RIGHT, WRONG = 42, 43
STEPS = [(0, -1), (-1, 0), (0, 1), (1, 0)]  # west, and on clockwise
TURNS = {"left": -1, "right": 1}


def reject(reason: str) -> NoReturn:
    Path(sys.argv[3], "teammessage.txt").write_text(reason)
    sys.exit(WRONG)


size, *maze = Path(sys.argv[1]).read_text().split()
n = int(size)
answers = (line.decode(errors="replace").strip() for line in sys.stdin.buffer if line.strip())
row, column, facing, steps = 1, 1, 0, 0
while (row, column) != (2 * n - 1, 2 * n - 1):
    if steps == 16 * n * n:
        reject(f"You have used all {steps} steps, and are not in the lower right room.")
    down, right = STEPS[facing]
    is_door = maze[row + down][column + right] == "."
    print("door" if is_door else "wall", flush=True)
    answer, steps = next(answers, None), steps + 1
    if answer is None:
        reject(f'Your program ends before step {steps}, though it has not read "done".')
    elif answer in TURNS:
        facing = (facing + TURNS[answer]) % 4
    elif answer != "go":
        reject(
            f"At step {steps} you print {answer[:40]!r}, but only go, left and right are allowed."
        )
    elif is_door:
        row, column = row + 2 * down, column + 2 * right
    else:
        reject(f"Step {steps} walks into a wall, from row {row}, column {column}.")

print("done", flush=True)
if answer := next(answers, None):
    reject(f'You print {answer[:40]!r} after "done", but there the program must end.')
sys.exit(RIGHT)
