"""A sample mistake: there are always some grades."""

import sys

STOP = -1


def main() -> None:
    grades = read_grades()
    report(sum(grades), len(grades))


def read_grades() -> list[int]:
    grades = []
    for line in sys.stdin:
        for word in line.split():
            number = int(word)
            if number == STOP:
                return grades
            if 0 <= number <= 100:
                grades.append(number)
            else:
                print("ignored", number)
    return grades


def report(total: int, count: int) -> None:
    print("count", count)
    print(f"average {total / count:.2f}")
    print("rounded", rounded(total, count))


def rounded(total: int, count: int) -> int:
    """Add a half and round down. Python's own round() takes 70.5 to 70."""
    return (2 * total + count) // (2 * count)


if __name__ == "__main__":
    main()
