"""An interactor that allows four guesses at a number."""

import sys

secret = int(open(sys.argv[1]).read())
for turn in range(4):
    line = sys.stdin.readline()
    if not line:
        break
    if int(line) == secret:
        print("yes", flush=True)
        sys.exit(42)
    if turn == 3:
        break
    print("higher" if int(line) < secret else "lower", flush=True)
open(sys.argv[3] + "teammessage.txt", "w").write("You did not find the number.")
open(sys.argv[3] + "judgemessage.txt", "w").write(f"It was {secret}.")
sys.exit(43)
