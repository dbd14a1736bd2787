# A sample submission that negates every number.
print(-int(input()))
