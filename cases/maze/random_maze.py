"""Prints a maze with dead ends and a few loops. Arguments: a seed and a size."""

import random
import sys

seed, size = map(int, sys.argv[1:])
random.seed(seed)
n = 2 * size
maze = [["#"] * (2 * n + 1) for _ in range(2 * n + 1)]
maze[1][1] = "."
trail = [(1, 1)]
while trail:
    row, column = trail[-1]
    around = [(row - 2, column), (row + 2, column), (row, column - 2), (row, column + 2)]
    fresh = [(r, c) for r, c in around if 0 < r < 2 * n and 0 < c < 2 * n and maze[r][c] == "#"]
    if fresh:
        r, c = random.choice(fresh)
        maze[r][c] = maze[(row + r) // 2][(column + c) // 2] = "."
        trail.append((r, c))
    else:
        trail.pop()
for _ in range(size - 1):
    maze[random.randrange(1, 2 * n, 2)][random.randrange(2, 2 * n, 2)] = "."
print(n, *map("".join, maze), sep="\n")
