"""A sample mistake: after a turn, it walks on whatever it faces."""


def main() -> None:
    sight = input()
    while sight != "done":
        sight = pass_door() if sight == "door" else turn_and_go()


def pass_door() -> str:
    """Turning left after each door brings the hand back to the wall."""
    sight = step("go")
    return sight if sight == "done" else step("left")


def turn_and_go() -> str:
    step("left")
    return step("go")


def step(command: str) -> str:
    print(command, flush=True)
    return input()


if __name__ == "__main__":
    main()
