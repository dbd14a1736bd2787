"""Prints a list of grades, with a few numbers that are none. Arguments: a seed and a size."""

import random
import sys

seed, size = map(int, sys.argv[1:])
random.seed(seed)
# With these counts an average has at most two decimals, so the reference prints it exactly.
count = [1, 2, 4, 5, 10, 20, 25, 50][(size - 1) % 8]
numbers = [random.randint(0, 100) for _ in range(count)]
numbers += [random.choice([-20, -2, 101, 250]) for _ in range(size // 3)]
random.shuffle(numbers)
print(*numbers, -1, sep="\n")
