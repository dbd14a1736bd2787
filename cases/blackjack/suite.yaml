format: 1
name: Blackjack
reference: ../../reference/blackjack/blackjack.py

mistakes:
  - program: ../../reference/blackjack/samples/dealer_draws_to_17.py
    hint: This dealer draws only while under 16, and so stands on 16.
  - program: ../../reference/blackjack/samples/ace_always_11.py
    hint: An ace counts 1 when 11 would take the hand over 21.
  - program: ../../reference/blackjack/samples/dealer_plays_after_bust.py
    hint: When the player busts, the game ends and the dealer does not play.
  - program: ../../reference/blackjack/samples/tie_goes_to_dealer.py
    hint: Equal totals are a push.
  - program: ../../reference/blackjack/samples/small_letters_only.py
    hint: An answer may have capitals, as in Y or No.
  - program: ../../reference/blackjack/samples/anything_else_stays.py
    hint: A line that is neither a yes nor a no means that you ask again.
  - program: ../../reference/blackjack/samples/crashes_at_end_of_input.py
    hint: When the input ends, the player stays.

cases:
  - name: the example
    group: dialogues
    points: 2
    args: [A, 5, K, 3, 9, 4]
    dialogue:
      - expect: "Dealer shows: K"
      - expect: "Player: A 5 (16)"
      - &ask {expect: "Hit? (y/n)"}
      - send: y
      - expect: "Player: A 5 9 (15)"
      - *ask
      - send: n
      - expect: "Dealer: K 3 4 (17)"
      - expect: Dealer wins.

  - name: asked at 21 too
    group: dialogues
    args: [A, K, 9, 9]
    dialogue: [expect: "Player: A K (21)", *ask, send: n, expect: Player wins.]

  - name: the player busts with 22
    group: dialogues
    args: [Q, J, 5, 6, 2, 9]
    dialogue: [*ask, send: y, expect: "Player: Q J 2 (22)", expect: Player busts. Dealer wins.]

  - name: answers in any case
    group: dialogues
    args: [2, 3, 10, 9, 2, 3, 4]
    dialogue: [*ask, send: Y, *ask, send: yes, *ask, send: yEs, expect: (14), *ask, send: NO, expect: Dealer wins.]

  - name: anything else asks again
    group: dialogues
    args: [10, 9, 10, 8, 5, 5]
    dialogue: [*ask, send: yeah, *ask, send: "", *ask, send: nope, *ask, send: n, expect: Player wins.]

  - name: a shuffled deck
    group: dialogues
    dialogue:
      - expect_regex: 'Dealer shows: ([2-9AJQK]|10)\s+Player:( ([2-9AJQK]|10)){2} \(\d+\)'
      - *ask
      - send: n
      - expect_regex: 'Dealer:( ([2-9AJQK]|10)){2,} \(\d+\)\s+(.*wins|Push)\.'

  # A dialogue passes over what it does not expect. These compare every line.
  - {name: the dealer stands on 16, group: rules, args: [10, 7, 10, 6, 5], stdin: n}
  - {name: the dealer draws on 15, group: rules, args: [10, 8, 10, 5, 6], stdin: n}
  - {name: the dealer draws several, group: rules, args: [10, 8, 2, 3, 4, 2, 8], stdin: n}
  - {name: the dealer busts with 22, group: rules, args: [2, 3, K, 5, 7], stdin: n}
  - {name: the dealer's ace counts 11, group: rules, args: [10, 9, A, 5, 9, 9], stdin: n}
  - {name: the dealer's ace drops to 1, group: rules, args: [10, 9, A, 4, 9, 6], stdin: n}
  - {name: a push, group: rules, args: [10, 8, 9, 9], stdin: n}
  - {name: a push at 21, group: rules, args: [7, 7, A, Q, 7], stdin: "y\nn"}
  - {name: two aces, group: rules, args: [A, A, 10, 9, 9, K], stdin: "y\ny\nn"}
  - {name: nothing follows a bust, group: rules, args: [K, 6, 5, 4, J, 9, 9], stdin: y}
  - {name: nothing is printed between two questions, group: rules, args: [9, 9, K, 7], stdin: "x\nno"}
  - {name: the end of the input stays, group: rules, args: [4, 5, 10, 7, J], stdin: y, compare: tokens}
