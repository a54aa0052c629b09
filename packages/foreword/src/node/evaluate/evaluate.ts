// Scores a model or a file of translations, alone or beside a baseline. A plugin scores and compares its own models;
// all else is compared here.

import { type Corpus, type EvaluateContext, ForewordError, type Metrics, openModel } from '@foreword/core';
import { closestLanguage, closestPair, readHypotheses, readTestSet, type TestLine } from '@foreword/text';
import { type HostOptions, locate, type ModelSource, openSession, openWithPlugin } from '../../host.ts';
import { nodePlatform } from '../platform.ts';
import { readReferences } from './references.ts';
import { isFile, type OpenModel, pairOf, scoreTranslations, translationsBy } from './systems.ts';

export interface EvaluateOptions extends HostOptions {
  /** Another model, or a file of translations, to test for a significant difference. */
  baseline?: ModelSource | Corpus;
  /** Each reference joins the memory once its sentence has been scored. `memory` itself is not changed. */
  learn?: boolean;
}

type OwnContext = Partial<Pick<EvaluateContext, 'baseline' | 'onTranslation'>>;

/** `source` is a model, or a translation of each line of the test set. */
export async function evaluate(
  source: ModelSource | Corpus,
  corpora: Corpus[],
  host: EvaluateOptions = {},
): Promise<Metrics> {
  if (isFile(source)) return evaluateFile(source, corpora, host);
  const own = await openWithPlugin(nodePlatform, source, host);
  const { plugin, model } = own;
  const baseline = await openBaseline(model.info.languages, host);
  const rival = baseline && !isFile(baseline) ? baseline : undefined;
  if (plugin.evaluate && (!baseline || (plugin.compares && rival?.plugin === plugin))) {
    return evaluateByPlugin(own, corpora, host, { baseline: rival?.model });
  }
  if (rival) refuseOtherLanguages(model.info.languages, rival);
  if (pairOf(own)) return evaluateTranslator(own, baseline, corpora, host);
  if (baseline && !rival) throw new ForewordError('Only a translator can be compared with a file of translations.');
  return sideBySide(own, rival, corpora, host);
}

async function evaluateByPlugin(
  { model, plugin }: OpenModel,
  corpora: Corpus[],
  host: EvaluateOptions,
  more: OwnContext = {},
) {
  if (!plugin.evaluate) throw new ForewordError(`The plugin "${plugin.name}" cannot evaluate models.`);
  if ((host.learn || host.memory || host.glossary) && !plugin.learns) {
    throw new ForewordError(`The plugin "${plugin.name}" cannot evaluate with a glossary or a memory.`);
  }
  const { context, close } = await openSession(nodePlatform, host, plugin.options?.evaluate, model);
  try {
    return await plugin.evaluate({ ...context, ...more, model, corpora, learn: host.learn });
  } finally {
    close();
  }
}

/** The plugin's own figures, and those that any two translators have in common, on the lines that the plugin scored. */
async function evaluateTranslator(
  own: OpenModel,
  baseline: OpenModel | Corpus | undefined,
  corpora: Corpus[],
  host: EvaluateOptions,
) {
  if (host.learn && !(own.plugin.evaluate && isFile(baseline))) {
    throw new ForewordError(
      '--learn needs a plugin that learns, and as its baseline a model of that plugin or a file.',
    );
  }
  const languages = pairOf(own)!;
  const all = await readTestSet(corpora, languages);
  // A file of the wrong length is refused before any work.
  const translateOther = baseline && (await translationsBy(baseline, all.length, { ...host, options: {} }));

  const reported: [TestLine, string][] = [];
  const onTranslation = (line: TestLine, text: string) => void reported.push([line, text.normalize('NFC')]);
  const figures = own.plugin.evaluate && (await evaluateByPlugin(own, corpora, host, { onTranslation }));
  reported.sort(([a], [b]) => a.number - b.number);
  const lines = reported.length > 0 ? reported.map(([line]) => line) : all;
  const loadOptions = Object.entries(host.options ?? {}).filter(([name]) => own.plugin.options?.load?.shape[name]);
  const system =
    reported.length > 0
      ? reported.map(([, text]) => text)
      : await (await translationsBy(own, all.length, { ...host, options: Object.fromEntries(loadOptions) }))(
          all,
          'Translating',
        );
  const common = scoreTranslations(
    lines,
    languages[1],
    system,
    await translateOther?.(lines, 'Translating with the baseline'),
  );
  return { ...common, ...figures, ...common };
}

async function evaluateFile(file: Corpus, corpora: Corpus[], host: EvaluateOptions): Promise<Metrics> {
  const baseline = await openBaseline([], host);
  const rival = baseline && !isFile(baseline) ? baseline : undefined;
  if (rival && !pairOf(rival))
    throw new ForewordError('A file of translations can be compared only with a translator.');
  if (host.learn || (!rival && (host.memory || host.glossary))) {
    throw new ForewordError('A glossary, a memory or --learn cannot change translations that are already made.');
  }
  const { lines, language } = await readReferences(corpora, rival ? pairOf(rival)! : host.language, host.log);
  if (rival && lines.every(({ source }) => source === '')) {
    throw new ForewordError('The baseline needs the source: give it before the references.');
  }
  const system = await readHypotheses(file, lines.length);
  host.log?.({ event: 'hypotheses', message: `Scoring the translations in ${file.name}.` });
  const translateOther = baseline && (await translationsBy(baseline, lines.length, host));
  return scoreTranslations(lines, language, system, await translateOther?.(lines, 'Translating with the baseline'));
}

/** Such plugins give totals and no figures for single examples, so nothing can be tested. */
async function sideBySide(own: OpenModel, rival: OpenModel | undefined, corpora: Corpus[], host: EvaluateOptions) {
  const figures = await evaluateByPlugin(own, corpora, host);
  if (!rival) return figures;
  const options = rival.plugin === own.plugin ? host.options : {};
  const others = await evaluateByPlugin(rival, corpora, { ...host, options });
  if (!Object.keys(figures).some((name) => name in others)) {
    throw new ForewordError(`A ${own.plugin.name} model and a ${rival.plugin.name} model have no measure in common.`);
  }
  host.log?.({ event: 'untested', message: 'Only translators get p-values, so these differences may be chance.' });
  return Object.fromEntries(
    Object.entries(figures).flatMap(([name, value]) => [
      [name, value],
      ...(name in others ? [[`${name}_baseline`, others[name]]] : []),
    ]),
  );
}

function refuseOtherLanguages(languages: readonly string[], { model }: OpenModel): void {
  const others = model.info.languages;
  if (languages.length === others.length && languages.every((own, at) => closestLanguage(own, [others[at]!]))) return;
  throw new ForewordError(`A model for ${languages.join('-')} cannot be compared with one for ${others.join('-')}.`);
}

/** One with several pairs is loaded for the pair that is scored. */
async function openBaseline(
  languages: readonly string[],
  host: EvaluateOptions,
): Promise<OpenModel | Corpus | undefined> {
  if (host.baseline === undefined || isFile(host.baseline)) return host.baseline;
  const opened = await openModel(await locate(nodePlatform, host.baseline, host), host.signal);
  const [source, target] = languages;
  const language =
    opened.info.pairs && source && target ? closestPair(opened.info, [source, target])?.join('-') : undefined;
  return openWithPlugin(nodePlatform, opened, { ...host, language: host.language ?? language });
}
