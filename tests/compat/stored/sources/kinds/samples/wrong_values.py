"""A sample mistake: wrong values."""

import sys


def describe(n):
    return {"n": n, "half": n // 2, "digits": list(str(n)), "more": (n > 5, None, b"x", {n})}


def greet(name):
    print("Hi,", name)


def talk():
    name = input("Name: ")
    print("Hello,", name)
    age = int(input("Age: "))
    print("Next year:", age + 2)


def guess():
    low, high = 1, 4
    while True:
        middle = (low + high) // 2
        print(middle, flush=True)
        reply = input()
        if reply == "yes":
            return
        low, high = (middle + 1, high) if reply == "higher" else (low, middle - 1)


def split():
    n = int(input())
    print(1, n)


def save():
    n = int(open("in.txt").read())
    with open("out.txt", "w") as out:
        print(2, n, file=out)


def refuse():
    open("log.txt", "w").write("denied")
    print("never")
    print("poor input", file=sys.stderr)
    sys.exit(3)


if __name__ == "__main__":
    globals()[sys.argv[1]]()
