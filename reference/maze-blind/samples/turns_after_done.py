"""A sample mistake: the sight after a door is not looked at."""


def main() -> None:
    sight = input()
    while sight != "done":
        sight = pass_door() if sight == "door" else step("right")


def pass_door() -> str:
    step("go")
    return step("left")


def step(command: str) -> str:
    print(command, flush=True)
    return input()


if __name__ == "__main__":
    main()
