"""Print SIZE random hands. Run as: deal.py SEED SIZE"""

import random
import sys

seed, size = map(int, sys.argv[1:])
random.seed(seed)
deck = [rank + suit for suit in "CDHS" for rank in "23456789TJQKA"]
for _ in range(size):
    print(*random.sample(deck, 13))
