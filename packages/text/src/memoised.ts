// Spares work on words that come again and again.

/** The words of a long book. Past that all are forgotten, so that memory stays flat. */
const MOST_WORDS = 2 ** 15;
/** V8 keeps a longer piece of a text as a view, which would hold on to the whole text. */
const LONGEST_WORD = 12;

/** `compute`, called only once for a short word that was seen lately. Callers must not change what it gives. */
export function memoised<Value extends NonNullable<unknown>>(
  compute: (word: string) => Value,
): (word: string) => Value {
  const known = new Map<string, Value>();
  return (word) => {
    if (word.length > LONGEST_WORD) return compute(word);
    let value = known.get(word);
    if (value !== undefined) return value;
    if (known.size === MOST_WORDS) known.clear();
    value = compute(word);
    known.set(word, value);
    return value;
  };
}
