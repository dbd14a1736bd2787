"""A sample mistake: the rectangle lies on its side."""


def rectangleOfStars(rows: int, columns: int) -> None:
    for _row in range(columns):
        for _column in range(rows):
            print("*", end="")
        print()


def products(rows: int, columns: int) -> None:
    for i in range(rows):
        for j in range(columns):
            print(i, j, i * j)


def triangleOfProducts(rows: int) -> None:
    for i in range(rows):
        for j in range(i + 1):
            print(i, j, i * j)
