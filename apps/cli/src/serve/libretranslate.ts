// LibreTranslate's HTTP API over the translation models, so that tools made for it connect as they are.

import { type Input, InputError } from '@foreword/core';
import {
  DOCUMENT_EXTENSIONS,
  openDocument,
  refuseOtherLanguages,
  sampleOf,
  translateOpened,
} from '@foreword/documents';
import { baseLanguage, closestLanguage, closestPair, describeLanguages, pairsOf, servingPair } from '@foreword/text';
import { type Context, Hono } from 'hono';
import { z } from 'zod';
import type { Catalogue } from '../catalogue.ts';
import type { Caller } from './caller.ts';
import { detect, detectAmong } from './detect.ts';
import type { Choice, Device } from './device.ts';
import { DOWNLOAD_PATH, Downloads } from './downloads.ts';
import { htmlPassages, type Passages, textPassages } from './passages.ts';
import { checked, parseJson, refuse } from './refuse.ts';
import type { Scheduler } from './scheduler.ts';
import { detectRequest, translateFileRequest, translateRequest } from './schemas.ts';

export const LIBRETRANSLATE_POSTS = ['/translate', '/translate_file', '/detect'];

/** A file's batch takes this small a part of the queue. */
const QUEUE_SHARES = 16;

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

const isAuto = (source: string) => source.toLowerCase() === 'auto';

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
  { needsToken, maxUnpacked, maxQueue }: { needsToken: boolean; maxUnpacked: number; maxQueue: number },
): Hono {
  const translators = [...catalogue.values()].flatMap((model) => {
    const pairs = pairsOf(model.description);
    return pairs ? { ...model.description, ...pairs, model } : [];
  });
  const languages = [...new Set(translators.flatMap(({ sources, targets }) => [...sources, ...targets]))];
  const described = (code: string) => ({ code, name: languageName(code) });

  const downloads = new Downloads();

  function refusePair(source: string, target: string): never {
    const pairs = [...new Set(translators.map((own) => describeLanguages({ ...own, pairs: pairsOf(own) })))];
    return refuse(
      400,
      `No model translates from ${source} to ${target}. The pairs are: ${pairs.join(', ') || 'none'}.`,
    );
  }

  /** `wording` tells the source if that is `auto`. There is no `choice` for a text that is in the target language. */
  async function chooseModel(source: string, target: string, wording: string) {
    const intoTarget = translators.filter(({ targets }) => closestLanguage(target, targets));
    if (intoTarget.length === 0 && baseLanguage(source) !== baseLanguage(target)) refusePair(source, target);
    // A text that is in the target language already must not be taken for one of the sources.
    const candidates = [...intoTarget.flatMap(({ sources }) => sources), target];
    const detected = isAuto(source) ? await detect(wording, candidates) : undefined;
    const from = detected?.language ?? source;
    const serving = servingPair(intoTarget, [from, target]);
    const model = (serving.find((own) => own.model.isGiven) ?? serving[0])?.model;
    if (!model && baseLanguage(from) !== baseLanguage(target)) refusePair(source, target);
    const choice =
      model &&
      scheduler.choose(model, model.description.pairs && closestPair(model.description, [from, target])!.join('-'));
    return { choice, detected };
  }

  /** A long document takes turns with other requests, a batch at a time. */
  async function translatorOf(choice: Choice, caller: Caller) {
    async function predict(inputs: readonly Input[]) {
      const outcomes = await scheduler.predict(choice, [...inputs], 1, caller);
      return outcomes.map((outcome) => {
        if ('error' in outcome) throw new InputError(outcome.error);
        return outcome.result;
      });
    }
    const { model, giveBack } = await device.lend(choice);
    giveBack();
    return { plugin: model.plugin, recall: model.recall, predict };
  }

  /** For each document, up to `top` distinct translations, best first, and the best one's warnings. */
  async function translate(model: Choice, documents: Passages[], top: number, caller: Caller) {
    // With a prefix, even an empty one, a live model translates the whole text and applies no policy.
    const whole = (await device.pluginOf(model)).stateful ? { prefix: '' } : {};
    const inputs = documents.flatMap(({ texts }) => texts.map((text) => ({ text, complete: true, ...whole })));
    const outcomes = await scheduler.predict(model, inputs, top, caller);
    const ranked = outcomes.map((outcome) => ('error' in outcome ? refuse(400, outcome.error) : outcome.result));
    return Promise.all(
      documents.map(async ({ texts, join }) => {
        const own = ranked.splice(0, texts.length);
        const atRank = (rank: number) =>
          own.map(({ text, candidates, warnings = [] }) => ({
            text: (candidates[rank] ?? candidates[0])?.text ?? text,
            warnings,
          }));
        const joined = await Promise.all(Array.from({ length: top }, (_, rank) => join(atRank(rank))));
        return { translations: [...new Set(joined.map(({ text }) => text))], warnings: joined[0]!.warnings };
      }),
    );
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
        filesTranslation: true,
        supportedFilesFormat: DOCUMENT_EXTENSIONS,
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
      const documents = await Promise.all(
        [q].flat().map(async (text) => (format === 'html' ? htmlPassages(text) : textPassages(text))),
      );
      const { choice, detected } = await chooseModel(source, target, documents.flatMap(({ texts }) => texts).join(' '));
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
    })
    .post('/translate_file', async (c) => {
      const { file, source, target, encoding } = checked(translateFileRequest, await libreFields(c));
      const name = file.name.replace(/^.*[/\\]/s, '').slice(-200);
      const [bytes, caller] = [new Uint8Array(await file.arrayBuffer()), c.get('caller')];
      const open = (from?: string) => openDocument(name, bytes, { from, to: target, encoding, maxBytes: maxUnpacked });
      let document = await open(isAuto(source) ? undefined : source);
      refuseOtherLanguages(document, { to: target });
      const from = isAuto(source) && document.isBilingual ? (document.sourceLanguage ?? source) : source;
      const { choice, detected } = await chooseModel(from, target, sampleOf(document));
      if (detected) document = await open(detected.language);
      const options = { signal: caller.signal, batch: Math.ceil(maxQueue / QUEUE_SHARES) };
      const { content, warnings } = choice
        ? await translateOpened(await translatorOf(choice, caller), document, options)
        : { content: bytes, warnings: [] };
      const path = downloads.add({
        name: name.replace(
          /\.(\w+)$/,
          (_, extension) => `_${target.slice(0, 20)}.${extension.replace(/^pot$/i, 'po')}`,
        ),
        content,
        client: caller.client,
      });
      const url = new URL(path, c.req.url);
      if (c.req.header('X-Forwarded-Proto') === 'https') url.protocol = 'https';
      return c.json({
        translatedFileUrl: url.href,
        detectedLanguage: detected,
        warnings: warnings.length > 0 ? warnings : undefined,
      });
    })
    .get(`${DOWNLOAD_PATH}:key`, (c) => downloads.response(c.req.param('key')));
}
