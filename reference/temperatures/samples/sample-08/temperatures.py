n = int(input())
nums = [int(v) for v in input().split()]
high = 0
low = nums[0]
i = 0
while i < n:
    if nums[i] > high: high = nums[i]
    if nums[i] < low: low = nums[i]
    i += 1
# print(nums)
print("Highest:", high)
print("Lowest:", low)
print("Average: %.1f" % (sum(nums) // n))
print("Days below zero:", sum(1 for v in nums if v < 0))
