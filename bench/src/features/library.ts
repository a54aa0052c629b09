// The library as a client. It runs unchanged in Node and in the page.
import type { Gpu } from '@foreword/core';
import { load } from 'foreword';
import type { Client } from './client.ts';

export async function openLibrary(name: string, gpu?: Gpu): Promise<Client & { adapter: string }> {
  const model = await load(name, { gpu });
  const stream = model.stream();
  return {
    adapter: model.gpu.adapter.name,
    predict: (inputs) => model.predict(inputs),
    update: (input) => stream.update(input),
    close: model.dispose,
  };
}
