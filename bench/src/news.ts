// The problem of translating real sentences: t5-small as int8, from English to French.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { transformerSettings, transformerShapes } from '@foreword/core';
import { Subwords } from '@foreword/text';
import { fileLines } from '@foreword/text/node';
import { describeModel, fetchModel } from 'foreword/node';
import type { News, Workload } from './protocol.ts';

const HUB_ID = 'google-t5/t5-small';
const SENTENCES = 100;
export const OWN_NEWS = join(import.meta.dirname, '../news.txt');

export async function readSubwords(folder: string): Promise<Subwords> {
  return Subwords.fromBytes(await readFile(join(folder, 'source-subwords.json')));
}

export async function newsWorkload(file: string): Promise<Workload> {
  const texts: string[] = [];
  for await (const line of fileLines(file)) if (line.trim() && texts.push(line) === SENTENCES) break;
  const folder = await fetchModel(HUB_ID, { language: 'en-fr' });
  const subwords = await readSubwords(folder);
  const settings = transformerSettings.parse((await describeModel(folder)).settings.network);
  const sources = texts.map((text) => [...subwords.encode(`translate English to French: ${text}`), settings.endId]);
  const problem: News = {
    kind: 'news',
    hubId: HUB_ID,
    folder,
    settings,
    texts,
    sources,
    beam: 4,
    batch: 32,
    maxTokens: 256,
  };

  const matrices = [...transformerShapes(settings)].filter(([, shape]) => shape.length === 2);
  const weights = (pattern: RegExp) =>
    matrices.reduce((sum, [name, [rows, columns]]) => sum + (pattern.test(name) ? rows! * columns! : 0), 0);
  // A translation is taken to be as long as its source.
  const perToken = weights(/^encoder|memory/) + problem.beam * weights(/^decoder(?!.*memory)|^embedding/);
  return { problem, flop: 2 * perToken * sources.flat().length };
}
