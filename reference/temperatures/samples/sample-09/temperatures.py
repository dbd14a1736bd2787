from statistics import mean

_ = input()
week = tuple(map(int, input().split()))
negatives = [day for day in week if day <= 0]

print(f"Highest: {max(week)}")
print(f"Lowest: {min(week)}")
print(f"Average: {mean(week):.1f}")
print(f"Days below zero: {len(negatives)}")
