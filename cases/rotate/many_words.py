"""Prints an input so large that k single shifts take too long. Arguments: a seed and a size."""

import random
import sys

N, K = 400_000, 250_001

random.seed(int(sys.argv[1]))
print(N, K)
print(" ".join(random.choices(["ox", "elk", "owl", "bee", "ant", "cod", "emu", "yak"], k=N)))
