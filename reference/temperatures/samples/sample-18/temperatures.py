N = int(input())
T = [int(s) for s in input().split()]
Sum = 0
Neg = 0
for s in T:
    Sum = Sum + s
for s in T:
    if s < 0:
        Neg = Neg + 1
Avg = float(Sum // N)
print("Highest:", max(T))
print("Lowest:", min(T))
print("Average:", Avg)
print("Days below zero:", Neg)
