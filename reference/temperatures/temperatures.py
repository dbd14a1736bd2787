"""This is the reference solution of the assignment Temperatures."""

input()
temperatures = [int(word) for word in input().split()]
print("Highest:", max(temperatures))
print("Lowest:", min(temperatures))
print(f"Average: {sum(temperatures) / len(temperatures):.1f}")
print("Days below zero:", sum(degrees < 0 for degrees in temperatures))
