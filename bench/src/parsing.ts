// A parser beside GiNZA on one treebank: accuracy from raw text and from gold chunks, and the time to answer after each chunk.

import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { compareTrees } from '@foreword/parser';
import { type Bunsetsu, type LineSource, readBunsetsu } from '@foreword/text';
import { fileLines } from '@foreword/text/node';
import { Command } from 'commander';
import { evaluate, load } from 'foreword/node';

const WARM_UP_SENTENCES = 10;

const command = new Command()
  .argument('<treebank>', 'KNP, CaboCha or CoNLL-U')
  .requiredOption('--python <program>', 'a Python with ginza and ja_ginza')
  .option('--model <model>', 'a parser', 'parser-ja')
  .option('--timed <sentences>', 'how many sentences to stream', Number, 60)
  .parse();
const options = command.opts<{ python: string; model: string; timed: number }>();

async function readAll(source: LineSource): Promise<Bunsetsu[][]> {
  const trees = [];
  for await (const tree of readBunsetsu(source)) trees.push(tree);
  return trees;
}

function summary(times: number[]) {
  const mean = times.reduce((sum, time) => sum + time) / times.length;
  return { medianMs: times.toSorted((a, b) => a - b)[times.length >> 1]!, meanMs: mean };
}

const script = fileURLToPath(new URL('../peers/ginza_parser.py', import.meta.url));
const peer = spawn(options.python, [script], { stdio: ['pipe', 'pipe', 'inherit'] });
const answers = createInterface({ input: peer.stdout })[Symbol.asyncIterator]();
async function ask<Answer>(request?: object): Promise<Answer> {
  if (request) peer.stdin.write(`${JSON.stringify(request)}\n`);
  const { done, value } = await answers.next();
  if (done) throw new Error('GiNZA stopped; see above.');
  return JSON.parse(value);
}

const gold = await readAll(fileLines(command.args[0]!));
const texts = gold.map((tree) => tree.map(({ text }) => text).join(''));
const model = await load(options.model);
const name = await ask<string>();
const [results, rows] = await Promise.all([
  model.predict(texts.map((text) => ({ text, complete: true }))),
  ask<string[]>({ parse: texts }),
]);
const theirTrees = await readAll({
  name,
  async *[Symbol.asyncIterator]() {
    yield* rows;
  },
});

const theirHeads = await ask<number[][]>({ heads: gold.map((tree) => tree.map(({ text }) => text)) });
const hits = gold.flatMap((tree, index) => tree.slice(0, -1).map(({ head }, at) => head === theirHeads[index]![at]));
const { head_accuracy } = await evaluate(options.model, [fileLines(command.args[0]!)]);

// The two take turns, a sentence each, so that they share whatever else the machine is doing.
const [ours, theirs]: [number[], number[]] = [[], []];
for (const [index, text] of texts.slice(0, WARM_UP_SENTENCES + options.timed).entries()) {
  if (index === WARM_UP_SENTENCES) ours.length = theirs.length = 0;
  const [prefixes, stream] = [model.prefixes!(text), model.stream()];
  for (const prefix of prefixes) {
    const start = performance.now();
    await stream.update({ text: prefix });
    ours.push(performance.now() - start);
  }
  stream.dispose();
  theirs.push(...(await ask<number[]>({ time: prefixes })));
}
peer.stdin.end();

const ourTrees = results.map(({ chunks = [] }) => chunks);
const report = {
  adapter: model.gpu.adapter,
  sentences: gold.length,
  prefixes: ours.length,
  [options.model]: { ...compareTrees(gold, ourTrees), head_accuracy, ...summary(ours) },
  [name]: {
    ...compareTrees(gold, theirTrees),
    head_accuracy: (100 * hits.filter(Boolean).length) / hits.length,
    ...summary(theirs),
  },
};
console.log(JSON.stringify(report, null, 2));
model.dispose();
