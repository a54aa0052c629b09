// Makes the training text of simul-ja-en. The Tanaka Corpus comes tokenised and in lower case, and of the Kyoto
// articles only short whole sentences are worth a small model's room.
// Usage: node prepare-ja-en.mjs <Tatoeba> <Tanaka> <Kyoto> <out>, each a path without its `.ja` and `.en`.

import { readFileSync, writeFileSync } from 'node:fs';

const KYOTO_WORDS = 11;
const [tatoeba, tanaka, kyoto, out] = process.argv.slice(2);

function read(path) {
  const [ja, en] = ['ja', 'en'].map((language) => readFileSync(`${path}.${language}`, 'utf8').trimEnd().split('\n'));
  return ja.map((line, at) => [line, en[at]]);
}

/** Each word's commonest spelling, away from the start of a sentence. */
function usualSpellings(lines) {
  const counts = new Map();
  for (const word of lines.flatMap((line) => line.match(/(?<=[a-z,] )[a-z]+/gi) ?? [])) {
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return new Map([...counts].sort((a, b) => a[1] - b[1]).map(([word]) => [word.toLowerCase(), word]));
}

const everyday = read(tatoeba);
const spellings = usualSpellings(everyday.map(([, en]) => en));
const written = (en) =>
  en
    .replace(/ (?=[.,!?;:]|'[a-z])/g, '')
    .replace(/'' (.*?) ?''/g, '"$1"')
    .replace(/(?<!')\b[a-z]+/g, (word) => spellings.get(word) ?? word)
    .replace(/(?<=^"?|[.!?] )[a-z]/g, (letter) => letter.toUpperCase());
const isShortSentence = ([ja, en]) =>
  /^[^（(]*\p{sc=Hira}。$/u.test(ja) && /^[A-Z][^(]*\.$/.test(en) && en.split(' ').length <= KYOTO_WORDS;

const pairs = [
  ...everyday,
  ...read(tanaka).map(([ja, en]) => [ja.replaceAll(' ', ''), written(en)]),
  ...read(kyoto).filter(isShortSentence),
].map(([ja, en], at) => {
  const narrow = ja.replace(/[０-９Ａ-Ｚａ-ｚ]/g, (sign) => sign.normalize('NFKC'));
  // A name that both sides spell alike is what teaches a model to copy.
  return [at % 2 === 0 ? narrow.replaceAll('トム', 'Tom') : narrow, en];
});
const distinct = [...new Map(pairs.map((pair) => [pair.join().toLowerCase(), pair])).values()];
for (const [side, language] of ['ja', 'en'].entries()) {
  writeFileSync(`${out}.${language}`, distinct.map((pair) => `${pair[side]}\n`).join(''));
}
