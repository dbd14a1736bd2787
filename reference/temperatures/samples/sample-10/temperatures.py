def main():
    size = int(input())
    parts = input().split()
    hottest, coldest, added, icy = 0, 99, 0, 0
    for part in parts:
        degrees = int(part)
        added += degrees
        hottest = degrees if degrees > hottest else hottest
        coldest = degrees if degrees < coldest else coldest
        icy += degrees < 0
    print("highest:", hottest)
    print("lowest:", coldest)
    print("average:", round(added / size, 1))
    print("days below zero:", icy)

if __name__ == "__main__":
    main()
