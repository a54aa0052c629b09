// The promises of the plugin contract, each as a check that rejects with the fault it finds.

import { InputError, messageOf } from '../errors.ts';
import { DEFAULT_TOP } from '../plugin/contract.ts';
import type { Input, Result } from '../plugin/result.ts';
import { faultsOf } from './result-shape.ts';
import { demand, demandIdentical, type Subject, Trial } from './trial.ts';

export interface ConformanceCheck {
  name: string;
  run(subject: Subject): Promise<void>;
}

const BLANK_TEXTS = ['', '  ', '\u3000\t'];
const AWKWARD_TEXTS = [
  '–',
  '🍙を𠮷田さんがｃａｆｅで',
  ' a  b ',
  'rouge\rporte\u2028',
  'e\u0301',
  '<s> ||| # * __proto__',
  'constructor',
];

export const conformanceChecks: readonly ConformanceCheck[] = [
  check('results are well formed', wellFormed),
  check('awkward text is answered or refused', awkwardText),
  check('a batch keeps its order and equals single calls', batchEqualsSingles),
  check('prefixes grow to the whole text', prefixesGrow),
  check('a stream equals a batch', streamEqualsBatch),
  check('overlapping calls do not mix', overlappingCalls),
  check('abort works', abortWorks),
  check('memory stays flat', memoryStaysFlat),
  { name: 'dispose frees all GPU memory', run: disposeFreesAll },
  check('results equal the reference and a second load', reproducible),
];

function check(name: string, test: (trial: Trial) => Promise<void>): ConformanceCheck {
  return { name, run: (subject) => withTrial(subject, test) };
}

async function withTrial(subject: Subject, test: (trial: Trial) => Promise<void>): Promise<void> {
  demand(subject.inputs.length >= 2, 'The conformance suite needs at least two inputs.');
  const predictor = await subject.load();
  try {
    await test(new Trial(subject, predictor));
  } finally {
    predictor.dispose();
  }
}

async function predictWellFormed({ predictor }: Trial, inputs: readonly Input[], top?: number): Promise<Result[]> {
  const results = await predictor.predict(inputs, { top });
  demand(results.length === inputs.length, `${inputs.length} inputs gave ${results.length} results.`);
  inputs.forEach((input, i) => {
    const faults = faultsOf(results[i]!, input, top ?? predictor.defaultTop ?? DEFAULT_TOP);
    demand(faults.length === 0, `For ${JSON.stringify(input.text)}, ${faults.join('; ')}.`);
  });
  return results;
}

async function wellFormed(trial: Trial): Promise<void> {
  const { inputs } = trial.subject;
  const blanks = BLANK_TEXTS.map((text) => ({ text }));
  for (const top of [undefined, 1, 50]) {
    const results = await predictWellFormed(trial, inputs, top);
    demand(
      results.every(({ candidates }) => candidates.length > 0),
      'An input got no candidates.',
    );
  }
  for (const batch of [[], blanks, [...blanks, ...inputs]]) await predictWellFormed(trial, batch);
}

async function awkwardText(trial: Trial): Promise<void> {
  for (const text of AWKWARD_TEXTS) {
    await predictWellFormed(trial, [{ text }]).catch((error) => {
      if (!(error instanceof InputError)) throw error;
    });
  }
}

async function batchEqualsSingles({ predictor, subject }: Trial): Promise<void> {
  const inputs = [...subject.inputs, { text: '' }, ...subject.inputs.toReversed()];
  const singles = [];
  for (const input of inputs) singles.push(...(await predictor.predict([input])));
  demandIdentical(await predictor.predict(inputs), singles, 'A batch');
}

async function prefixesGrow({ predictor, subject }: Trial): Promise<void> {
  for (const text of [...subject.inputs.flatMap(({ text }) => [text, ` ${text} `]), ...BLANK_TEXTS]) {
    const prefixes = predictor.prefixes?.(text) ?? [text];
    const grow = prefixes.every(
      (prefix, i) => text.startsWith(prefix) && prefix.length > (prefixes[i - 1]?.length ?? -1),
    );
    const whole = prefixes.at(-1) === text || (prefixes.length === 0 && text.trim() === '');
    demand(grow && whole, `The prefixes of ${JSON.stringify(text)} are ${JSON.stringify(prefixes)}.`);
  }
}

async function streamEqualsBatch(trial: Trial): Promise<void> {
  const { predictor } = trial;
  for (const script of trial.scripts()) {
    const stream = predictor.stream();
    const results = [];
    for (const input of script) results.push(await stream.update(input));
    demandIdentical(results, await predictor.predict(script), 'A stream');
    const last = script.at(-1)!;
    const expected = await predictor.predict([last], { top: 2 });
    demandIdentical([await stream.update(last, { top: 2 })], expected, 'A stream with another `top`');
    stream.dispose();
  }
}

async function overlappingCalls(trial: Trial): Promise<void> {
  const { predictor } = trial;
  const scripts = trial.scripts();
  const expected = await predictor.predict(scripts.flat());
  const streams = scripts.map(() => predictor.stream());
  const [streamed, batches] = await Promise.all([
    Promise.all(scripts.flatMap((script, i) => script.map((input) => streams[i]!.update(input)))),
    Promise.all(scripts.map((script) => predictor.predict(script))),
  ]);
  demandIdentical(streamed, expected, 'An overlapping update');
  demandIdentical(batches.flat(), expected, 'An overlapping batch');
}

async function abortWorks(trial: Trial): Promise<void> {
  const { predictor, subject } = trial;
  const script = trial.heard(subject.inputs[0]!);
  const expected = await predictor.predict(script);
  const stream = predictor.stream();
  for (const [i, input] of script.entries()) {
    const calls = {
      predict: (signal?: AbortSignal) => predictor.predict([input], { signal }),
      update: async (signal?: AbortSignal) => [await stream.update(input, { signal })],
    };
    for (const [name, call] of Object.entries(calls)) {
      demand((await unlessAborted(call, 'before')) === undefined, `${name} ignored a signal that was already aborted.`);
      // A call may be too far along to stop, but then its result has to be right.
      const finished = await unlessAborted(call, 'during');
      if (finished) demandIdentical(finished, [expected[i]!], `An aborted ${name}`);
      demandIdentical(await call(), [expected[i]!], `After an abort, ${name}`);
    }
  }
}

async function unlessAborted<T>(
  call: (signal: AbortSignal) => Promise<T>,
  when: 'before' | 'during',
): Promise<T | undefined> {
  const controller = new AbortController();
  if (when === 'before') controller.abort();
  const pending = call(controller.signal);
  // One turn lets work that waits in a queue begin.
  await undefined;
  controller.abort();
  return pending.catch((error) => {
    demand(
      error === controller.signal.reason,
      `An aborted call did not reject with its signal's reason: ${messageOf(error)}`,
    );
    return undefined;
  });
}

async function memoryStaysFlat(trial: Trial): Promise<void> {
  const { predictor, subject } = trial;
  const script = trial.scripts().at(-1)!;
  const lasting = predictor.stream();
  const round = async () => {
    await predictor.predict(subject.inputs);
    await unlessAborted((signal) => predictor.predict(subject.inputs, { signal }), 'during');
    const brief = predictor.stream();
    for (const input of script) await brief.update(input);
    brief.dispose();
    if (!subject.stateful) for (const input of script) await lasting.update(input);
    return subject.gpu.liveBytes;
  };
  // The first round may fill caches.
  const settled = await round();
  const grown = (await round()) - settled;
  demand(grown <= 0, `Repeating the same calls took ${grown} more bytes of GPU memory.`);
}

async function disposeFreesAll(subject: Subject): Promise<void> {
  const before = subject.gpu.liveBytes;
  await withTrial(subject, async (trial) => {
    await trial.predictor.predict(subject.inputs);
    const leftOpen = trial.predictor.stream();
    for (const input of trial.heard(subject.inputs[0]!)) await leftOpen.update(input);
  });
  const left = subject.gpu.liveBytes - before;
  demand(
    left === 0,
    `${left} bytes of GPU memory were left after the predictor, with one open stream, was disposed of.`,
  );
}

async function reproducible({ predictor, subject }: Trial): Promise<void> {
  const results = await predictor.predict(subject.inputs);
  if (subject.reference) demandIdentical(results, subject.reference, 'Beside the reference, a batch');
  await withTrial(subject, async (second) => {
    demandIdentical(await second.predictor.predict(subject.inputs), results, 'A second load');
  });
  demandIdentical(await predictor.predict(subject.inputs), results, 'After a second load was disposed of, a batch');
}
