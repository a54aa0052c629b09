// The text of a memory or a glossary whose format has to be read whole.

import { type LineSource, piecesOf, UnreadableInputError } from '@foreword/text';

const MOST_CHARACTERS = 200_000_000;

export async function wholeText(file: LineSource): Promise<string> {
  let text = '';
  for await (const piece of piecesOf(file)) {
    text += piece;
    if (text.length > MOST_CHARACTERS) {
      throw new UnreadableInputError(`${file.name} has more than the limit of ${MOST_CHARACTERS} characters.`);
    }
  }
  return text;
}

/** In lower case, without the dot or a `.gz`. */
export const extensionOf = (name: string) => /\.(\w+)$/.exec(name.toLowerCase().replace(/\.gz$/, ''))?.[1] ?? '';
