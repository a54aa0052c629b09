// Reads translations that some system has already made of a test set.

import { z } from 'zod';
import { UnreadableInputError } from './decode.ts';
import type { LineSource } from './parallel.ts';

const result = z.union([
  z.object({ line: z.int(), candidates: z.array(z.object({ text: z.string() })) }),
  z.object({ line: z.int(), error: z.string() }),
]);

function parsedResult(line: string): z.output<typeof result> | undefined {
  try {
    return line.startsWith('{') ? result.safeParse(JSON.parse(line)).data : undefined;
  } catch {
    return undefined;
  }
}

/** The best candidates in the output of `predict --format jsonl`. Of a line's prefixes, the last counts. */
function fromResults(lines: readonly string[], name: string): string[] {
  const texts: string[] = [];
  for (const [at, line] of lines.entries()) {
    if (line.trim() === '') continue;
    const own = parsedResult(line);
    if (!own) throw new UnreadableInputError(`${name}, line ${at + 1}: not a result of predict, as line 1 is.`);
    if (own.line < 1 || (own.line !== texts.length && own.line !== texts.length + 1)) {
      throw new UnreadableInputError(`${name} has no result for line ${texts.length + 1}. Merge all shards first.`);
    }
    texts[own.line - 1] = ('candidates' in own && own.candidates[0]?.text) || '';
  }
  return texts;
}

/** One for each of `count` test lines, in NFC: a line of text each, or results as JSON Lines. */
export async function readHypotheses(file: LineSource, count: number): Promise<string[]> {
  const lines: string[] = [];
  for await (const line of file) lines.push(line);
  const texts = parsedResult(lines[0] ?? '') ? fromResults(lines, file.name) : lines;
  const toLastText = texts.findLastIndex((text) => text.trim() !== '') + 1;
  if (texts.length < count || toLastText > count) {
    throw new UnreadableInputError(
      `${file.name} has ${texts.length} translations, but the test set has ${count} lines.`,
    );
  }
  if (2 * lines.filter((line) => /\S\t+\S/.test(line)).length > count) {
    throw new UnreadableInputError(`${file.name} has several columns. Keep only the translations, one a line.`);
  }
  return texts.slice(0, count).map((text) => text.normalize('NFC').trim());
}
