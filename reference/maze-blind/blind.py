"""Walks through an unseen maze with the left hand on the wall."""


def main() -> None:
    sight = input()
    while sight != "done":
        sight = pass_door() if sight == "door" else step("right")


def pass_door() -> str:
    """Turning left after each door brings the hand back to the wall."""
    sight = step("go")
    return sight if sight == "done" else step("left")


def step(command: str) -> str:
    print(command, flush=True)
    return input()


if __name__ == "__main__":
    main()
