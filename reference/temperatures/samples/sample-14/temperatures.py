total_days = int(input())
values = sorted(int(item) for item in input().split())
second = values[1]
below_zero = 0
while below_zero < total_days and values[below_zero] < 0:
    below_zero += 1
print("Highest:", values[-1])
print("Lowest:", values[0])
print("Average:", round(sum(values) / total_days, 1))
print("Days below zero:", below_zero)
