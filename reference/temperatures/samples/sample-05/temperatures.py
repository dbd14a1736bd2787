import sys


def parse(text):
    # the first number only says how many follow
    first, *rest = text.split()
    return [int(piece) for piece in rest[: int(first)]]


def extremes(values):
    ordered = sorted(values, reverse=True)
    return ordered[0], ordered[len(ordered) - 1]


def frost_days(values):
    position = 0
    found = 0
    while position != len(values):
        found += 1 if values[position] <= -1 else 0
        position += 1
    return found


def report(values):
    top, bottom = extremes(values)
    rows = {
        "Highest": top,
        "Lowest": bottom,
        "Average": format(1.0 * sum(values) / len(values), ".1f"),
        "Days below zero": frost_days(values),
    }
    for label in rows:
        sys.stdout.write(label + ": " + str(rows[label]) + "\n")


report(parse(sys.stdin.read()))
