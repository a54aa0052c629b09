// Times what a translator waits for: the whole new completion after a corrected word.

import type { Predictor } from '@foreword/core';
import type { TestLine } from '@foreword/text';

/** The mean in milliseconds, or `undefined` if nothing had to be corrected. The first line only warms up. */
export async function timeCorrections(
  predictor: Predictor,
  lines: readonly TestLine[],
  signal: AbortSignal,
): Promise<number | undefined> {
  const stream = predictor.stream();
  let [total, count] = [0, 0];
  for (const [i, { source: text, references }] of [...lines.slice(-1), ...lines].entries()) {
    const complete = async (prefix: string) => (await stream.update({ text, prefix }, { signal })).candidates[0]?.text;
    let suggestion = await complete('');
    for (const { 0: word, index } of references[0]!.matchAll(/\S+\s+/g)) {
      const prefix = references[0]!.slice(0, index + word.length);
      if (suggestion?.startsWith(prefix)) continue;
      const start = performance.now();
      suggestion = await complete(prefix);
      if (i > 0) [total, count] = [total + performance.now() - start, count + 1];
    }
    // Forgets the sentence, so that the one that warmed up is timed afresh.
    await stream.update({ text: '' });
  }
  stream.dispose();
  return count > 0 ? total / count : undefined;
}
