input()
record = list(map(int, input().split()))
stats = {"max": 0, "frost": 0}
for index, today in enumerate(record):
    if stats["max"] < today:
        stats["max"] = today
    if not today > 0:
        stats["frost"] += 1
mean = sum(record) / len(record)
print("Highest:", stats["max"])
print("Lowest:", sorted(record)[0])
print("Average:", f"{mean:.1f}")
print("Days below zero:", stats["frost"])
