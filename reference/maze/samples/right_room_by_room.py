"""A right solution: the left hand on the wall, taking the leftmost door of each room."""

import sys

Room = tuple[int, int]  # its row and column in the drawing

MOVES = "NESW"  # clockwise, so that a right turn adds 1
STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]


def main() -> None:
    size, *maze = sys.stdin.read().split()
    last = 2 * int(size) - 1
    print(" ".join(follow_wall(maze, (1, 1), (last, last))))


def follow_wall(maze: list[str], room: Room, goal: Room) -> list[str]:
    """Both rooms touch the outer wall, so a hand that stays on it gets from one to the other."""
    route = []
    facing = MOVES.index("N")  # with the outer wall on the left
    while room != goal:
        facing = leftmost_door(maze, room, facing)
        route.append(MOVES[facing])
        room = ahead(room, facing, 2)
    return route


def leftmost_door(maze: list[str], room: Room, facing: int) -> int:
    """Try left, straight on, right and back."""
    ways = [(facing + turn) % 4 for turn in (-1, 0, 1, 2)]
    return next(way for way in ways if has_door(maze, room, way))


def has_door(maze: list[str], room: Room, facing: int) -> bool:
    row, column = ahead(room, facing, 1)
    return maze[row][column] == "."


def ahead(room: Room, facing: int, cells: int) -> Room:
    down, right = STEPS[facing]
    return room[0] + cells * down, room[1] + cells * right


if __name__ == "__main__":
    main()
