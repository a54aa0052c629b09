// Language tags.

/** The language itself, which decides the rules for its text: `de` for `de-CH`, `de_DE` or `DE`. */
export function baseLanguage(tag: string): string {
  return tag.toLowerCase().split(/[-_]/)[0]!;
}
