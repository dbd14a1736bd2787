# A sample submission that forgets about negative numbers.
print(int(input()))
