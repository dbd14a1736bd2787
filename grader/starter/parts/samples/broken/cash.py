cents, coins = int(input()), 0
for coin in (25, 10, 5, 1)
    coins += cents // coin
    cents %= coin
print(coins)
