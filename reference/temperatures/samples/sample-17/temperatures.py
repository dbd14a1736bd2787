class Week:
    def __init__(self, line):
        self.days = [int(day) for day in line.split()]

    def average(self):
        return sum(self.days) / len(self.days)

    def frosty(self):
        return [day for day in self.days if day < 0]


input()
week = Week(input())
print("Highest:", max(week.days))
print("Lowest:", min(week.days))
print(f"Average: {week.average():.1f}")
print("Days below zero:", len(week.frosty()))
