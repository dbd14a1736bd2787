"""A sample mistake: it goes straight on until it meets a wall."""


def main() -> None:
    sight = input()
    while sight != "done":
        sight = pass_door() if sight == "door" else step("right")


def pass_door() -> str:
    return step("go")


def step(command: str) -> str:
    print(command, flush=True)
    return input()


if __name__ == "__main__":
    main()
