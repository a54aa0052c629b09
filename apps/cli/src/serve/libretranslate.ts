// LibreTranslate's HTTP API over the translation models, so that tools made for it connect as they are.

import { baseLanguage, closestLanguage, closestPair, describeLanguages, pairsOf, servingPair } from '@foreword/text';
import { type Context, Hono } from 'hono';
import { z } from 'zod';
import type { Catalogue } from '../catalogue.ts';
import type { Choice } from './device.ts';
import { htmlPassages, type Passages, textPassages } from './passages.ts';
import { checked, parseJson, refuse } from './refuse.ts';
import type { Scheduler } from './scheduler.ts';
import { detectRequest, translateRequest } from './schemas.ts';

export const LIBRETRANSLATE_POSTS = ['/translate', '/detect'];

/** Enough to tell a language by. */
const DETECTED_CHARACTERS = 500;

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

/** The likeliest of `languages`. Its confidence is 0 if the text gives no sign of any. */
async function detect(text: string, languages: string[]): Promise<{ language: string; confidence: number }> {
  const { detectAll } = await import('tinyld');
  const [best] = detectAll(text.slice(0, DETECTED_CHARACTERS), { only: languages.map(baseLanguage) });
  const language = languages.find((code) => baseLanguage(code) === best?.lang);
  return language && best
    ? { language, confidence: Math.round(100 * best.accuracy) }
    : { language: languages[0]!, confidence: 0 };
}

export function libreTranslateRoutes(catalogue: Catalogue, scheduler: Scheduler, needsToken: boolean): Hono {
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

  /** For each document, up to `top` distinct translations, best first. */
  async function translate(model: Choice, documents: Passages[], top: number, signal: AbortSignal) {
    const inputs = documents.flatMap(({ texts }) => texts.map((text) => ({ text, complete: true })));
    const outcomes = await scheduler.predict(model, inputs, top, signal);
    const ranked = outcomes.map((outcome) => ('error' in outcome ? refuse(400, outcome.error) : outcome.result));
    return documents.map(({ texts, join }) => {
      const own = ranked.splice(0, texts.length);
      const atRank = (rank: number) =>
        own.map(({ text, candidates }) => (candidates[rank] ?? candidates[0])?.text ?? text);
      return [...new Set(Array.from({ length: top }, (_, rank) => join(atRank(rank))))];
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
      const { q } = checked(detectRequest, await libreFields(c));
      return c.json(languages.length > 0 ? [await detect(q, languages)] : []);
    })
    .post('/translate', async (c) => {
      const fields = await libreFields(c);
      scheduler.refuseTooMany(fields.q);
      const { q, source, target, format, alternatives = 0 } = checked(translateRequest, fields);
      const intoTarget = translators.filter(({ targets }) => closestLanguage(target, targets));
      if (intoTarget.length === 0) refusePair(source, target);
      const documents = [q].flat().map(format === 'html' ? htmlPassages : textPassages);

      const wording = (document: Passages) => document.texts.join(' ');
      const detected =
        source === 'auto'
          ? await detect(
              documents.map(wording).join(' '),
              intoTarget.flatMap(({ sources }) => sources),
            )
          : undefined;
      const wanted = [detected?.language ?? source, target] as const;
      const serving = servingPair(intoTarget, wanted);
      const { model } = serving.find((own) => own.model.isGiven) ?? serving[0] ?? refusePair(source, target);
      const choice = scheduler.choose(
        model,
        model.description.pairs && closestPair(model.description, wanted)!.join('-'),
      );
      const translations = await translate(choice, documents, alternatives + 1, c.req.raw.signal);

      const likeQ = <T>(values: T[]) => (Array.isArray(q) ? values : values[0]);
      return c.json({
        translatedText: likeQ(translations.map(([best]) => best)),
        alternatives: alternatives > 0 ? likeQ(translations.map((texts) => texts.slice(1))) : undefined,
        detectedLanguage: detected && likeQ(documents.map(() => detected)),
      });
    });
}
