// LibreTranslate's HTTP API over the translation models, so that tools made for it connect as they are.

import { baseLanguage, closestLanguage, closestPair, describeLanguages, pairsOf, servingPair } from '@foreword/text';
import { type Context, Hono } from 'hono';
import { z } from 'zod';
import type { Catalogue } from '../catalogue.ts';
import type { Caller } from './caller.ts';
import { detect, detectAmong } from './detect.ts';
import type { Choice, Device } from './device.ts';
import { htmlPassages } from './html.ts';
import { type Passages, textPassages } from './passages.ts';
import { checked, parseJson, refuse } from './refuse.ts';
import type { Scheduler } from './scheduler.ts';
import { detectRequest, translateRequest } from './schemas.ts';

export const LIBRETRANSLATE_POSTS = ['/translate', '/detect'];

/** From JSON, or else from a form and the query together. */
export async function libreFields(c: Context): Promise<Record<string, unknown>> {
  if (/^application\/json/i.test(c.req.header('Content-Type') ?? '')) {
    return checked(z.looseObject({}), parseJson(await c.req.arrayBuffer()));
  }
  const form = await c.req.parseBody({ all: true }).catch(() => refuse(400, 'The form is not valid.'));
  if (Object.keys(form)[0]?.startsWith('{')) refuse(400, 'Send JSON with "Content-Type: application/json".');
  const fields = { ...Object.fromEntries(new URL(c.req.url).searchParams), ...form };
  // Bytes that are not UTF-8 have become U+FFFD, which is no fault if the client sent that very character.
  if (String(fields.q).includes('\ufffd')) {
    const sent = c.req.url + Buffer.from(await c.req.arrayBuffer()).toString('latin1');
    if (!/%ef%bf%bd|\xef\xbf\xbd/i.test(sent)) refuse(400, 'q is not in UTF-8.');
  }
  return fields;
}

function languageName(code: string): string {
  return (
    (/^[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2})?$/.test(code) &&
      new Intl.DisplayNames('en', { type: 'language' }).of(code)) ||
    code
  );
}

export function libreTranslateRoutes(
  catalogue: Catalogue,
  device: Device,
  scheduler: Scheduler,
  needsToken: boolean,
): Hono {
  const translators = [...catalogue.values()].flatMap((model) => {
    const pairs = pairsOf(model.description);
    return pairs ? { ...model.description, ...pairs, model } : [];
  });
  const languages = [...new Set(translators.flatMap(({ sources, targets }) => [...sources, ...targets]))];
  const described = (code: string) => ({ code, name: languageName(code) });

  function refusePair(source: string, target: string): never {
    const pairs = [...new Set(translators.map((own) => describeLanguages({ ...own, pairs: pairsOf(own) })))];
    return refuse(
      400,
      `No model translates from ${source} to ${target}. The pairs are: ${pairs.join(', ') || 'none'}.`,
    );
  }

  /** For each document, up to `top` distinct translations, best first, and the best one's warnings. */
  async function translate(model: Choice, documents: Passages[], top: number, caller: Caller) {
    // With a prefix, even an empty one, a live model translates the whole text and applies no policy.
    const whole = (await device.pluginOf(model)).stateful ? { prefix: '' } : {};
    const inputs = documents.flatMap(({ texts }) => texts.map((text) => ({ text, complete: true, ...whole })));
    const outcomes = await scheduler.predict(model, inputs, top, caller);
    const ranked = outcomes.map((outcome) => ('error' in outcome ? refuse(400, outcome.error) : outcome.result));
    return documents.map(({ texts, join }) => {
      const own = ranked.splice(0, texts.length);
      const atRank = (rank: number) =>
        own.map(({ text, candidates }) => (candidates[rank] ?? candidates[0])?.text ?? text);
      const translations = [...new Set(Array.from({ length: top }, (_, rank) => join(atRank(rank))))];
      return { translations, warnings: own.flatMap(({ warnings = [] }) => warnings) };
    });
  }

  return new Hono()
    .get('/languages', (c) =>
      c.json(
        languages.map((code) => ({
          ...described(code),
          targets: [
            ...new Set(
              translators.flatMap(({ sources, targets }) =>
                sources.includes(code) ? targets.filter((own) => own !== code) : [],
              ),
            ),
          ],
        })),
      ),
    )
    .get('/frontend/settings', (c) =>
      c.json({
        apiKeys: needsToken,
        keyRequired: needsToken,
        charLimit: -1,
        frontendTimeout: 500,
        suggestions: false,
        filesTranslation: false,
        supportedFilesFormat: [],
        language: translators[0] && {
          source: described(translators[0].sources[0]!),
          target: described(translators[0].targets[0]!),
        },
      }),
    )
    .post('/detect', async (c) => {
      const fields = await libreFields(c);
      scheduler.refuseTooMany(fields.q);
      const { q } = checked(detectRequest, fields);
      return c.json(languages.length > 0 ? await detectAmong([q].flat(), languages, c.get('caller').signal) : []);
    })
    .post('/translate', async (c) => {
      const fields = await libreFields(c);
      scheduler.refuseTooMany(fields.q);
      const { q, source, target, format, alternatives = 0 } = checked(translateRequest, fields);
      const intoTarget = translators.filter(({ targets }) => closestLanguage(target, targets));
      if (intoTarget.length === 0 && baseLanguage(source) !== baseLanguage(target)) refusePair(source, target);
      const documents = [q].flat().map(format === 'html' ? htmlPassages : textPassages);

      // A text that is in the target language already must not be taken for one of the sources.
      const wording = documents.flatMap(({ texts }) => texts).join(' ');
      const candidates = [...intoTarget.flatMap(({ sources }) => sources), target];
      const detected = source.toLowerCase() === 'auto' ? await detect(wording, candidates) : undefined;
      const from = detected?.language ?? source;
      const serving = servingPair(intoTarget, [from, target]);
      const model = (serving.find((own) => own.model.isGiven) ?? serving[0])?.model;
      if (!model && baseLanguage(from) !== baseLanguage(target)) refusePair(source, target);
      const choice =
        model &&
        scheduler.choose(model, model.description.pairs && closestPair(model.description, [from, target])!.join('-'));
      const results = choice
        ? await translate(choice, documents, alternatives + 1, c.get('caller'))
        : [q].flat().map((text) => ({ translations: [text], warnings: [] }));

      const likeQ = <T>(values: T[]) => (Array.isArray(q) ? values : values[0]);
      const warnings = results.map((result) => result.warnings);
      return c.json({
        translatedText: likeQ(results.map(({ translations }) => translations[0])),
        alternatives: alternatives > 0 ? likeQ(results.map(({ translations }) => translations.slice(1))) : undefined,
        detectedLanguage: detected && likeQ(documents.map(() => detected)),
        warnings: warnings.flat().length > 0 ? likeQ(warnings) : undefined,
      });
    });
}
