// Cuts a document into the passages to translate and what lies between them, which is kept exactly.

export interface Passages {
  texts: string[];
  /** The document with each passage replaced. */
  join(translations: readonly string[]): string;
}

/** A passage is a line, without the space around it. */
export function textPassages(document: string): Passages {
  const line = /\S(?:[^\r\n]*\S)?/g;
  return {
    texts: document.match(line) ?? [],
    join(translations) {
      const next = translations.values();
      return document.replace(line, () => next.next().value!);
    },
  };
}
