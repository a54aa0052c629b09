// Runs unchanged in Node and in the page; `foreword` resolves to the entry of each.

import { load, type Result } from 'foreword';

/** What a model gives for the texts as one batch, then for the first text typed into a stream. */
export async function answers(source: string, texts: string[], options = {}): Promise<Result[]> {
  const model = await load(source, options);
  try {
    const results = await model.predict(texts.map((text) => ({ text })));
    const stream = model.stream();
    for (const text of model.prefixes?.(texts[0]!) ?? []) results.push(await stream.update({ text }));
    return results;
  } finally {
    model.dispose();
  }
}
