"""A sample mistake: the game goes on after the player busts."""

import random
import sys

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
LIMIT = 21
DEALER_STANDS = 16


def main() -> None:
    deck = sys.argv[1:] or shuffled_deck()
    player = [deck.pop(0), deck.pop(0)]
    dealer = [deck.pop(0), deck.pop(0)]
    print("Dealer shows:", dealer[0])
    play_player(player, deck)
    if total(player) > LIMIT:
        print("Player busts. Dealer wins.")
    play_dealer(dealer, deck)
    print(outcome(total(player), total(dealer)))


def shuffled_deck() -> list[str]:
    deck = RANKS * 4
    random.shuffle(deck)
    return deck


def play_player(hand: list[str], deck: list[str]) -> None:
    show("Player", hand)
    while total(hand) <= LIMIT and wants_card():
        hand.append(deck.pop(0))
        show("Player", hand)


def wants_card() -> bool:
    while True:
        try:
            answer = input("Hit? (y/n) ").strip().lower()
        except EOFError:
            return False
        if answer in ("y", "yes"):
            return True
        if answer in ("n", "no"):
            return False


def play_dealer(hand: list[str], deck: list[str]) -> None:
    while total(hand) < DEALER_STANDS:
        hand.append(deck.pop(0))
    show("Dealer", hand)


def outcome(player: int, dealer: int) -> str:
    if dealer > LIMIT:
        return "Dealer busts. Player wins."
    if player == dealer:
        return "Push."
    return "Player wins." if player > dealer else "Dealer wins."


def show(who: str, hand: list[str]) -> None:
    print(f"{who}: {' '.join(hand)} ({total(hand)})")


def total(hand: list[str]) -> int:
    """Two aces can never both count 11, so count each as 1 and then try to raise one."""
    low = sum(min(RANKS.index(card) + 1, 10) for card in hand)
    if "A" in hand and low + 10 <= LIMIT:
        return low + 10
    return low


if __name__ == "__main__":
    main()
