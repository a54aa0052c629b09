// Looks up the words and phrases of a lexicon at a place in folded text.

/** What goes on with a word. Han and kana do not, since their words have no spaces between them. */
const IN_WORD = /[\p{LC}\p{M}\p{sc=Devanagari}]/u;

export class Phrases<Value> {
  /** By their first character, longest first. */
  readonly #entries = new Map<string, [form: string, value: Value][]>();

  /** `_` in a form stands for a space or a hyphen. */
  constructor(entries: ReadonlyMap<string, Value>) {
    for (const [form, value] of [...entries].sort(([a], [b]) => b.length - a.length)) {
      if (form !== '') this.#entries.set(form[0]!, [...(this.#entries.get(form[0]!) ?? []), [form, value]]);
    }
  }

  /** The longest that starts at `start` and, unless `inWord`, ends where a word does. */
  at(text: string, start: number, inWord = false): { value: Value; end: number } | undefined {
    for (const [form, value] of this.#entries.get(text[start] ?? '') ?? []) {
      const end = start + form.length;
      const found = text.slice(start, end);
      if (found !== form && !(form.includes('_') && found.replace(/[ -]/g, '_') === form)) continue;
      // A single letter before an apostrophe is an article, not a litre.
      const goesOn = IN_WORD.test(text[end] ?? '') || (form.length === 1 && text[end] === "'");
      if (inWord || !goesOn || !IN_WORD.test(form.at(-1)!)) return { value, end };
    }
    return undefined;
  }
}

export const startsWord = (text: string, at: number): boolean =>
  !IN_WORD.test(text[at - 1] ?? '') || !IN_WORD.test(text[at]!);

export const endsWord = (text: string, at: number): boolean => !IN_WORD.test(text[at] ?? '');
