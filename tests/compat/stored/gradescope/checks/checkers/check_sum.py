"""A checker that accepts two numbers with the right sum."""

import sys

due = sum(map(int, open(sys.argv[2]).read().split()))
given = [int(word) for word in sys.stdin.read().split()]
if len(given) != 2 or sum(given) != due:
    open(sys.argv[3] + "teammessage.txt", "w").write(f"The numbers do not add up to {due}.")
    open(sys.argv[3] + "judgemessage.txt", "w").write(f"The sum is {sum(given)}.")
    sys.exit(43)
sys.exit(42)
