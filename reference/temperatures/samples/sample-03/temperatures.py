# lab 3
days = int(input())
temps = list(map(int, input().split()))

def highest(values):
    best = 0
    for value in values:
        best = max(best, value)
    return best

cold = 0
for temp in temps:
    if temp <= 0:
        cold += 1

print(f"Highest: {highest(temps)}")
print(f"Lowest: {min(temps)}")
print(f"Average: {sum(temps) / days:.1f}")
print(f"Days below zero: {cold}")
