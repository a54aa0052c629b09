// Finds where the finished sentences end in a text that a recogniser has revised. It compares letters alone, since a
// final result often adds capitals and punctuation all through.

const LETTER = /[\p{L}\p{N}]/gu;
/** The last letters of the finished text are looked for, this far around their old place. */
const ANCHOR = 48;
const REACH = 96;

export const lettersOf = (text: string): string[] => (text.match(LETTER) ?? []).map((letter) => letter.toLowerCase());

/** For each length of `window`, the fewest edits that make `anchor` end there. */
function editsByEnd(anchor: readonly string[], window: readonly string[], startsAnywhere: boolean): number[] {
  let row = Array.from({ length: window.length + 1 }, (_, at) => (startsAnywhere ? 0 : at));
  for (const letter of anchor) {
    const next = [row[0]! + 1];
    for (const [at, other] of window.entries()) {
      next.push(Math.min(row[at]! + Number(letter !== other), row[at + 1]! + 1, next[at]! + 1));
    }
    row = next;
  }
  return row;
}

/** Past the rest of a word, and the punctuation that closes on it. */
function wordEnd(text: string, at: number, spaced: boolean): number {
  const rest = spaced ? /\S*/y : /[\p{M}\p{Po}\p{Pe}\p{Pf}]*/uy;
  rest.lastIndex = at;
  return at + rest.exec(text)![0].length;
}

/** The offset in `text` at which the part that was once `finished` ends. */
export function resumeAt(finished: string, text: string, spaced: boolean): number {
  if (finished === '') return 0;
  if (text.startsWith(finished)) return wordEnd(text, finished.length, spaced);
  const old = lettersOf(finished);
  const from = Math.max(0, old.length - ANCHOR - REACH);
  const letters = [...text.matchAll(LETTER)].slice(from, old.length + REACH);
  if (letters.length === 0) return text.length;
  const window = letters.map(([letter]) => letter.toLowerCase());
  const edits = editsByEnd(old.slice(-ANCHOR), window, old.length > ANCHOR);
  const endOf = (count: number) =>
    count === 0 ? 0 : wordEnd(text, letters[count - 1]!.index + letters[count - 1]![0].length, spaced);
  // A sentence ends where a word does. Of equal matches, as in a speech that repeats itself, the nearest wins.
  const endsWord = (count: number) => count === letters.length || endOf(count) <= letters[count]!.index;
  const cost = (count: number) => edits[count]! + Math.abs(from + count - old.length) / (4 * REACH);
  const counts = [...edits.keys()].filter((count) => (count > 0 || from === 0) && endsWord(count));
  return endOf(counts.reduce((best, count) => (cost(count) < cost(best) ? count : best)));
}

/** Whether `text` starts much as `earlier` did, so that it may be a revision of it. */
export function resembles(text: string, earlier: string): boolean {
  const anchor = lettersOf(earlier.slice(0, REACH)).slice(0, ANCHOR);
  return 2 * Math.min(...editsByEnd(anchor, lettersOf(text.slice(0, 2 * REACH)), false)) <= anchor.length;
}
