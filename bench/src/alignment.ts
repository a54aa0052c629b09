// `foreword align` beside eflomal on the same words: AER against gold links, and CPU time for both directions.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { languagePair, treebankWords } from '@foreword/text';
import { fileLines } from '@foreword/text/node';
import { Command } from 'commander';
import { loadPlugin, runCommand } from 'foreword/node';

/** The Hansards gold set writes French elisions and contractions out. */
const WRITTEN_OUT = new Map(
  Object.entries({
    ...Object.fromEntries(['c', 'd', 'j', 'l', 'm', 'n', 's', 't', 'qu'].map((start) => [`${start}'`, `${start}e`])),
    ...{ du: 'de le', des: 'de les', au: 'à le', aux: 'à les' },
  }),
);

const command = new Command()
  .requiredOption('--gold <files...>', 'source words, target words, and their links counted from 1')
  .requiredOption('--text <files...>', 'a source and a target with more text to learn from')
  .requiredOption('--python <program>', 'a Python with eflomal')
  .option('--pairs <count>', 'how many pairs of the text to take', Number, Number.POSITIVE_INFINITY)
  .option('--raw <languages>', 'cut the text into words; the pair is such as en-fr')
  .parse();
const options = command.opts<{ gold: string[]; text: string[]; python: string; pairs: number; raw?: string }>();

const align = (await loadPlugin('smt')).commands!.align!;

function tokenised(line: string, language: string): string {
  const words = treebankWords(line.replaceAll('’', "'"), language).map(({ text }) => text.toLowerCase());
  return words.map((word) => (language === 'fr' && WRITTEN_OUT.get(word)) || word).join(' ');
}

/** The gold pairs come first. Both aligners get small letters, and words between single spaces. */
async function writeSide(side: number, path: string): Promise<void> {
  const lines: string[] = [];
  for await (const line of fileLines(options.gold[side]!)) lines.push(line);
  const limit = lines.length + options.pairs;
  for await (const line of fileLines(options.text[side]!)) {
    if (lines.push(options.raw ? tokenised(line, languagePair(options.raw)[side]!) : line) >= limit) break;
  }
  writeFileSync(path, lines.map((line) => `${line.toLowerCase().replace(/\s+/g, ' ')}\n`).join(''));
}

async function scores(sides: string[], given: object = {}): Promise<object> {
  const corpora = sides.map((path) => fileLines(path));
  const all = { ...given, reference: fileLines(options.gold[2]!), referenceBase: 1 };
  let last = '';
  for await (const line of runCommand(align, corpora, { options: all })) last = line;
  return JSON.parse(last).metrics;
}

const folder = mkdtempSync(join(tmpdir(), 'foreword-alignment-'));
try {
  const sides = ['source', 'target'].map((name) => join(folder, name));
  const [forward, backward] = [join(folder, 'forward'), join(folder, 'backward')];
  for (const [side, path] of sides.entries()) await writeSide(side, path);

  for (const aligner of ['hmm', 'cooccurrence']) {
    const start = process.cpuUsage();
    const ours = await scores(sides, { aligner });
    const { user, system } = process.cpuUsage(start);
    console.log(JSON.stringify({ name: `foreword-${aligner}`, cpuSeconds: (user + system) / 1e6, ...ours }));
  }

  const script = fileURLToPath(new URL('../peers/eflomal_aligner.py', import.meta.url));
  const env = { ...process.env, OMP_NUM_THREADS: '1' };
  const peer = execFileSync(options.python, [script, ...sides, forward, backward], { env, encoding: 'utf8' });
  const theirs = await scores(sides, { links: fileLines(forward), backwardLinks: fileLines(backward) });
  console.log(JSON.stringify({ ...JSON.parse(peer), ...theirs }));
} finally {
  rmSync(folder, { recursive: true });
}
