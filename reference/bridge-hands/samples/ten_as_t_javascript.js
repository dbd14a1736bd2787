// A sample with the mistake of ten_as_t.py, in another language: it gets the same hint.
const RANKS = [..."AKQJT98765432"];
const SUITS = ["CLUBS", "DIAMONDS", "HEARTS", "SPADES"];

function problem(cards) {
  const bad = cards.find((card) => !/^[2-9TJQKA][CDHS]$/.test(card));
  if (bad) return `bad card ${bad}`;
  const duplicate = cards.find((card, place) => cards.indexOf(card) < place);
  if (duplicate) return `duplicate card ${duplicate}`;
  return cards.length === 13 ? null : `expected 13 cards, got ${cards.length}`;
}

function show(cards) {
  for (const suit of SUITS) {
    const ranks = RANKS.filter((rank) => cards.includes(rank + suit[0]));
    console.log(suit, ranks.join(" "));
  }
}

for (const line of require("fs").readFileSync(0, "utf8").split("\n")) {
  const cards = line.split(/\s+/).filter(Boolean);
  if (cards.length === 0) continue;
  if (problem(cards)) console.log(`ERROR: ${problem(cards)}`);
  else show(cards);
  console.log();
}
