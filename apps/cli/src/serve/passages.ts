// Cuts a document into the passages to translate and what lies between them, which is kept exactly.

import { openDocument, promptOf, type Warning } from '@foreword/documents';

export interface Passages {
  texts: string[];
  /** The document with each passage replaced, and the warnings of them all. */
  join(translations: readonly { text: string; warnings: Warning[] }[]): Promise<{ text: string; warnings: Warning[] }>;
}

/** A passage is a line, without the space around it. */
export function textPassages(document: string): Passages {
  const line = /\S(?:[^\r\n]*\S)?/g;
  return {
    texts: document.match(line) ?? [],
    async join(translations) {
      const next = translations.values();
      const text = document.replace(line, () => next.next().value!.text);
      return { text, warnings: translations.flatMap(({ warnings }) => warnings) };
    },
  };
}

export async function htmlPassages(html: string): Promise<Passages> {
  const document = await openDocument('The HTML', html, { format: 'html' });
  const prompts = document.segments.map(promptOf);
  return {
    texts: prompts.flatMap(({ texts }) => texts),
    async join(translations) {
      const next = translations.values();
      const finished = prompts.map(({ texts, finish }) => {
        const own = texts.map(() => next.next().value!);
        return finish(
          own.map(({ text }) => text),
          own.flatMap(({ warnings }) => warnings),
        )!;
      });
      const text = await document.write(finished.map(({ target }) => ({ target, confirmed: false })));
      return { text, warnings: finished.flatMap(({ warnings }) => warnings) };
    },
  };
}
