// The `&` or `_` that marks a menu item's access key, as in `&Open` and `Sa_ve`.

const LONGEST_LABEL = 80;
/** Not `R&D`, `&amp;` or `snake_case`. */
const ACCESS_KEY =
  /(?<!\p{Lu}|&)&(?=\p{L})(?!\w+;)|(?<=\p{Lu})&(?=\p{Ll})(?!\w+;)|(?<=^|\s)_(?=\p{Lu})|(?<=(?:^|\s)\p{Lu}\p{Ll}*)_(?=\p{Ll}+(?!\w))/u;
const NOT_WORDS = /\{[^{}]*\}|<[^<>]*>|%\S+|\S*[/@]\S*|&\w+;/g;
const blanked = (text: string) => text.replace(NOT_WORDS, (found) => ' '.repeat(found.length));

/** The label without its mark, and a way to put the mark before the same letter of a translation, or else its first. */
export function withoutAccessKey(label: string): { text: string; restore(translation: string): string } {
  const at = label.length > LONGEST_LABEL ? -1 : blanked(label).search(ACCESS_KEY);
  const mark = label[at];
  if (!mark || label.split(mark).length > 2) return { text: label, restore: (translation) => translation };
  const key = label[at + 1]!;
  return {
    text: label.slice(0, at) + label.slice(at + 1),
    restore(translation) {
      const letters = blanked(translation);
      const place = [new RegExp(key, 'i'), /[a-z]/i, /\p{LC}/u]
        .map((pattern) => letters.search(pattern))
        .find((found) => found >= 0);
      // Scripts without an alphabet show the key in brackets.
      if (place === undefined) return translation.replace(/(?:\.{3}|[…:：])?$/, `(${mark}${key.toUpperCase()})$&`);
      return translation.slice(0, place) + mark + translation.slice(place);
    },
  };
}
