"""A sample mistake: raises."""

import sys


def describe(n):
    return {"n": n, "half": n / 0, "digits": list(str(n)), "more": (n > 5, None, b"x", {n})}


def greet(name):
    print("Hello,", nome)


def talk():
    name = input("Name: ")
    print("Hello,", name)
    age = int(input("Age: ") + "?")
    print("Next year:", age + 1)


def guess():
    low, high = 1, 8
    while True:
        middle = [low, high][2]
        print(middle, flush=True)
        reply = input()
        if reply == "yes":
            return
        low, high = (middle + 1, high) if reply == "higher" else (low, middle - 1)


def split():
    n = int(input())
    print(1, {}[n])


def save():
    n = int(open("input.txt").read())
    with open("out.txt", "w") as out:
        print(2, n - 2, file=out)


def refuse():
    open("log.txt", "w").write("refused")
    print("no")
    print("bad input", file=sys.stderr)
    sys.exit(3)


if __name__ == "__main__":
    globals()[sys.argv[1]]()
