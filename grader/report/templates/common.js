"use strict";
// These letters have no accent to take off, but people type them as the plain letters.
const PLAIN = { ø: "o", đ: "d", ð: "d", ł: "l", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };

function wordsOf(text) {
  const bare = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return bare.replace(/[øđðłħıßæœþ]/g, (letter) => PLAIN[letter]).match(/[\p{L}\p{N}]+/gu) ?? [];
}

// Returns the words that a search can match. "O'Neil" is found by "neil" and by "oneil".
function searchableWords(text) {
  return [...wordsOf(text), ...text.split(/\s+/).map((word) => wordsOf(word).join(""))];
}

// Scripts without spaces between words are matched anywhere.
function matchesAll(query, words) {
  const isUnspaced = (typed) => /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u.test(typed);
  return wordsOf(query).every((typed) => words.some((word) => (isUnspaced(typed) ? word.includes(typed) : word.startsWith(typed))));
}

function isTyping(event) {
  return event.target.matches("textarea, select, input:not([type=checkbox])");
}

// Paper cannot be clicked, so everything that folds is printed open.
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details:not([open], .screen-only)");
  closed.forEach((details) => (details.open = true));
  addEventListener("afterprint", () => closed.forEach((details) => (details.open = false)), { once: true });
});
