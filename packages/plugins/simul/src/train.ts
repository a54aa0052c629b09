// `foreword train simul`: takes or trains a translator, and tunes the policy to it.

import { type Corpus, ForewordError, type Model, parseOptions, type TrainContext } from '@foreword/core';
import { baseLanguage, languagePair } from '@foreword/text';
import { z } from 'zod';
import { frontier, settingsOf, wholeSentence } from './evaluate/curves.ts';
import { scoreRuns } from './evaluate/simulate.ts';
import { readSentences } from './evaluate/test-set.ts';
import { pack, unpack } from './model.ts';
import { loadOptions, type OpenParts, openParts } from './parts.ts';
import { prefixPairs } from './prefixes.ts';
import { loadSourceLanguage } from './source.ts';
import { TargetLanguage } from './target.ts';

export const trainOptions = loadOptions.extend({
  translator: z.string().optional().describe('The inmt or smt model to hold (default: train an smt model)'),
  anticipator: z.string().optional().describe("A verb or parser model to hold (default: the language's verb starter)"),
  smt: z.record(z.string(), z.unknown()).optional().describe('Options of `train smt`, as JSON'),
  inmt: z
    .record(z.string(), z.unknown())
    .optional()
    .describe('Train a Transformer, or go on training the given one, with these options of `train inmt`'),
  prefixRate: z.number().min(0).max(1).default(0.35).describe("Share of the Transformer's pairs that are cut short"),
  quality: z.number().min(0).max(1).default(0.9).describe('Tuning keeps this share of the BLEU of whole sentences'),
  tuningPairs: z.int().min(1).default(200).describe('The most pairs to tune the policy on, evenly spaced'),
});
type Context = TrainContext<z.output<typeof trainOptions>>;

const FOR_SPEECH = { joinRate: 0.1, spokenRate: 0.25 };

async function trainTransformer(context: Context, init?: Model): Promise<Model> {
  const [inmt, { loadVerbFinder }] = await Promise.all([import('@foreword/inmt/train'), import('@foreword/verb')]);
  const [from, to] = languagePair(context.language);
  const languages = { source: await loadSourceLanguage(from), target: new TargetLanguage(to) };
  const findVerb = await loadVerbFinder(baseLanguage(from), { label: 'form' });
  const options = parseOptions(inmt.trainOptions, { ...FOR_SPEECH, ...context.options.inmt });
  const trained = { ...context, options, init } as Parameters<typeof inmt.trainTranslator>[0];
  return inmt.trainTranslator(trained, prefixPairs(languages, context.options.prefixRate, findVerb));
}

/** The model to start from, with a translator that is ready. */
async function trainTranslator(context: Context, given?: Model): Promise<Model> {
  const { inmt, smt: smtOptions } = context.options;
  if (smtOptions && inmt) throw new ForewordError('Give --smt or --inmt, not both.');
  if (!given) return inmt ? trainTransformer(context) : trainTuples(context);
  if (!smtOptions && !inmt) return given;
  const composition = given.info.plugin === 'simul' ? unpack(given) : undefined;
  if (smtOptions || !composition?.readsPrefixes) {
    throw new ForewordError(
      'A translator was given, and only one that `train simul --inmt` made can be trained further here.',
    );
  }
  return pack({ ...composition, translator: await trainTransformer(context, composition.translator) });
}

async function trainTuples(context: Context): Promise<Model> {
  const { default: smt } = await import('@foreword/smt');
  const options = parseOptions(smt.options!.train, context.options.smt) as Parameters<
    NonNullable<typeof smt.train>
  >[0]['options'];
  return smt.train!({ ...context, options });
}

/** In percent of the sentences. A listener who is corrected more often stops believing the captions. */
const MOST_CORRECTED = 10;

/** The quickest setting that keeps enough quality and is seldom corrected, or else the best. Settings that the user gave are left alone. */
async function tune(context: Context, parts: OpenParts, data: Corpus[]) {
  const { k, agree, holdBack, confidence, quality, tuningPairs } = context.options;
  const sentences = await readSentences(parts, data, { sample: tuningPairs });
  const isGiven = [k, agree, holdBack, parts.readsPrefixes ? confidence : undefined].some(
    (value) => value !== undefined,
  );
  const settings = isGiven ? [{ policy: parts.policy }] : settingsOf(parts.policy.policy, parts);
  const [whole, ...points] = await scoreRuns(context, parts, sentences, [wholeSentence(parts.policy), ...settings]);
  const calm = points.filter(({ corrected }) => corrected <= MOST_CORRECTED);
  const curve = frontier(calm.length > 0 ? calm : points);
  const { policy, bleu, laal } = curve.find((point) => point.bleu >= quality * whole!.bleu) ?? curve.at(-1)!;
  return { policy, scores: { dev_bleu: bleu, dev_laal: laal, dev_whole_sentence_bleu: whole!.bleu } };
}

export async function trainInterpreter(context: Context): Promise<Model> {
  const { options, init, dev, train } = context;
  const languages = languagePair(context.language);
  const given = init ?? (options.translator === undefined ? undefined : await context.readModel(options.translator));
  // A translator knows its own training data too well for that to show the right policy.
  const data = dev.length > 0 || !given || options.inmt ? dev : train;
  if (data.length > 2)
    throw new ForewordError('The policy is tuned on one source file and one target file, or one .tmx file.');

  const start = await trainTranslator(context, given);
  const parts = await openParts(context, start, !given && options.inmt !== undefined);
  try {
    if (parts.languages.some((language, side) => baseLanguage(language) !== baseLanguage(languages[side]!))) {
      throw new ForewordError(`The translator is for ${parts.languages.join('-')}, not ${context.language}.`);
    }
    if (data.length === 0)
      context.log({ event: 'untuned', message: 'There is no dev data, so the policy is not tuned.' });
    const { policy, scores } =
      data.length > 0 ? await tune(context, parts, data) : { policy: parts.policy, scores: undefined };
    const model = pack({ ...parts.composition, policy });
    const about = options.translator === undefined ? init?.info : undefined;
    const { description, licence = model.info.licence, credit = model.info.credit } = about ?? {};
    return { ...model, info: { ...model.info, description, licence, credit, scores } };
  } finally {
    parts.dispose();
  }
}
