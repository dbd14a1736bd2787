k = int(input())
L = input().split()
for j in range(k):
    L[j] = int(L[j])
z = 0
for j in range(k):
    if L[j] < 0
        z += 1
print("Highest:", max(L))
print("Lowest:", min(L))
print("Average:", round(sum(L)/k, 1))
print("Days below zero:", z)
