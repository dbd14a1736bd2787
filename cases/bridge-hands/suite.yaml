format: 1
name: Bridge hands
reference: ../../reference/bridge-hands/bridge.py
compare: words

groups:
  core: {validator: whole_hands.py}
  robustness: {needs: [core]}

mistakes:
  - program: ../../reference/bridge-hands/samples/ten_as_t.py
    hint: The ten is read as T but printed as 10.
  - program: ../../reference/bridge-hands/samples/ascending_ranks.py
    hint: Within a suit, print the ranks from high to low.
  - program: ../../reference/bridge-hands/samples/suits_reversed.py
    hint: The suits come in the order CLUBS, DIAMONDS, HEARTS, SPADES.
  - program: ../../reference/bridge-hands/samples/table_not_cleared.py
    hint: Cards of earlier hands show up in later ones. Start each hand with an empty table.
  - program: ../../reference/bridge-hands/samples/first_hand_only.py
    hint: The input can hold many hands. Keep reading until it ends.
  - program: ../../reference/bridge-hands/samples/last_hand_twice.cpp
    hint: The end of the input shows only once a read has failed. Test the read itself, before you print.
  - program: ../../reference/bridge-hands/samples/void_suit_left_out.py
    hint: A suit with no cards still gets its line.
  - program: ../../reference/bridge-hands/samples/ten_sorted_as_text.py
    hint: Sorted as text, 10 lands in the wrong place. Order the ranks by their value.
  - program: ../../reference/bridge-hands/samples/column_13.c
    hint: A row of 13 ranks has the columns 0 to 12. Where does your loop start?
  - program: ../../reference/bridge-hands/samples/report_on_empty_input.py
    hint: Print a hand only after you have read one.
  - program: ../../reference/bridge-hands/samples/duplicates_accepted.py
    hint: A line that has the same card twice is no hand.
  - program: ../../reference/bridge-hands/samples/stops_at_bad_line.py
    hint: After an error, go on with the next line.

cases:
  # Well-formed input only.
  - name: one hand
    group: core
    points: 2
    stdin: 2C QD TC AD 6C 3D TD 3H 5H 7H AS JH KH
    stdout: |
      CLUBS 10 6 2
      DIAMONDS A Q 10 3
      HEARTS K J 7 5 3
      SPADES A

  - name: no tens
    group: core
    stdin: 2C 3C 4C 5C 8C AH AS AD KS JS 9D KD KH

  - name: two hands
    group: core
    points: 2
    stdin: |
      2C QD TC AD 6C 3D TD 3H 5H 7H AS JH KH
      2C 3C 4C 5C 8C AH AS AD KS JS 9D KD KH
    stdout: |
      CLUBS 10 6 2
      DIAMONDS A Q 10 3
      HEARTS K J 7 5 3
      SPADES A

      CLUBS 8 5 4 3 2
      DIAMONDS A K 9
      HEARTS A K
      SPADES A K J

  - name: empty input
    group: core
    stdin: ""
    stdout: ""
    hint: Print a hand only after you have read one.

  - name: a void suit
    group: core
    stdin: AC 4C 7C KD 2D 9D 5D QS 8S 3S 6S JS 4S
    hint: A suit with no cards still gets its line.

  - name: a whole suit
    group: core
    stdin: 7D 2D KD 9D 4D AD JD 6D TD 3D QD 8D 5D

  - name: tens among their neighbours
    group: core
    stdin: 9C TC JC JD 9D TD TH 2H AH TS QS KS 8S

  - name: aces and twos
    group: core
    stdin: 2S AS 2H AH 2D AD 2C AC 3C KD 3H KS 8S

  - name: the same hand twice
    group: core
    stdin: |
      5S 9H 4D KC 8S 3H JD 6C QS 7H 2D 9C 4S
      5S 9H 4D KC 8S 3H JD 6C QS 7H 2D 9C 4S

  - name: tabs and extra spaces
    group: core
    stdin: "  QC\t8D   4H 6S\t\tJC 7D \t 3H 5S 9C AD KH 2S 4C \t\n"

  - name: blank lines
    group: core
    stdin: "\n6H JS 3C 9D AH 4S 8C QD 5H 7S KC 2D 9H\n\n \t\n7C 8H QS 4D 2C KH 6S JD 5C 3S AD 9S 4H\n\n"

  - name: no final newline
    group: core
    stdin: |-
      KS 3D 7C 9H QH 5D 2S AC 6D 8S JC 4H 3S
      4C 8D JH AS 6C 2H QD 9S 5C KD 7H 3C 6S

  - name: random deals
    group: core
    generate: {program: deal.py, count: 12}

  - name: only blank lines
    group: core
    hidden: true
    stdin: "\n   \n\t\n"
    stdout: ""

  - name: each suit alone
    group: core
    hidden: true
    stdin: |
      2S 3S 4S 5S 6S 7S 8S 9S TS JS QS KS AS
      AH KH QH JH TH 9H 8H 7H 6H 5H 4H 3H 2H
      8C 7C 9C 6C TC 5C JC 4C QC 3C KC 2C AC
      AD 2D KD 3D QD 4D JD 5D TD 6D 9D 7D 8D

  - name: many hands
    group: core
    points: 2
    hidden: true
    stdin_file: many.txt

  # Lines that are no hand.
  - name: a bad card
    group: robustness
    stdin: 2C QD TC AD 6C 3D 1X 3H 5H 7H AS JH KH
    stdout: |
      ERROR: bad card 1X

  - name: words that are no card
    group: robustness
    stdin: |
      2C QD 10C AD 6C 3D TD 3H 5H 7H AS JH KH
      2c QD TC AD 6C 3D TD 3H 5H 7H AS JH KH
      2C qD TC AD 6C 3D TD 3H 5H 7H AS JH KH
      2C QD TC AD 1C 3D TD 3H 5H 7H AS JH KH
      2C QD TC AD 6C 3X TD 3H 5H 7H AS JH KH
      2C QD TC AD 6C 3D TD 3H 5H 7H SA JH KH
      2C QD TC AD 6C 3D TD 3H 5H 7H AS JH K
      2C QD TC AD 6C 3D TD 3H 5H 7H AS JH KHH
    hint: A card is exactly two characters, a rank and then a suit, both in capitals.

  - name: the leftmost bad card
    group: robustness
    stdin: 2C ZZ TC AD 6C 3D 1X 3H 5H 7H AS JH KH

  - name: a duplicate
    group: robustness
    stdin: 2C QD TC AD 6C 3D 2C 3H 5H 7H AS JH KH
    stdout: |
      ERROR: duplicate card 2C

  - name: the leftmost duplicate
    group: robustness
    stdin: 2C TS 6C AD TS 3D AD 3H 5H 7H 2C JH KH
    hint: Reading from the left, report the first card that you meet for the second time.

  - name: twelve cards
    group: robustness
    stdin: 2C QD TC AD 6C 3D TD 3H 5H 7H AS JH
    stdout: |
      ERROR: expected 13 cards, got 12

  - name: fourteen cards
    group: robustness
    stdin: 2C QD TC AD 6C 3D TD 3H 5H 7H AS JH KH 9S

  - name: bad card before duplicate
    group: robustness
    stdin: 2C 2C TC AD 6C 3D TD 3H 5H 7H AS JH 1X
    hint: Look at every word for a bad card before you look for duplicates.

  - name: bad card before count
    group: robustness
    stdin: |
      2C QD 1X
      2C QD TC AD 6C 3D TD 3H 5H 7H AS JH KH 9S 1X

  - name: duplicate before count
    group: robustness
    stdin: |
      2C QD 2C
      2C QD TC AD 6C 3D TD 3H 5H 7H AS JH KH KH

  - name: hands after bad lines
    group: robustness
    points: 2
    stdin: |
      2C QD TC 1X
      2C QD TC AD 6C 3D TD 3H 5H 7H AS JH KH
      9S 8S 9S
      4S 9S
      2C 3C 4C 5C 8C AH AS AD KS JS 9D KD KH
    hint: After an error, go on with the next line, and start it with an empty table.

  - name: one card and the whole deck
    group: robustness
    hidden: true
    stdin: |
      7S
      2C 3C 4C 5C 6C 7C 8C 9C TC JC QC KC AC 2D 3D 4D 5D 6D 7D 8D 9D TD JD QD KD AD 2H 3H 4H 5H 6H 7H 8H 9H TH JH QH KH AH 2S 3S 4S 5S 6S 7S 8S 9S TS JS QS KS AS

  - name: a bit of everything
    group: robustness
    points: 2
    hidden: true
    stdin: "9D 4S JC\t6H 2D QS 8C 5H KD 7S AC 3H TD\n\n9D,4S JC\nJC 6H 2D QS 8C 5H KD\n7S AC 3H TD 9D 4S\n\t \nQS QS QS\n9D4S JC 6H 2D QS 8C 5H KD 7S AC 3H TD\n5C 6D 7H 8S 9C TD JH QS KC AD 2H 3S 4C\nshuffle"
