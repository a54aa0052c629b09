// Translates one document in memory, on either platform.

import { ForewordError } from '@foreword/core';
import type { OpenOptions, SegmentOptions, TranslatedDocument } from '@foreword/documents';
import type { LoadedModel } from './load.ts';

/** `from` and `to` are the model's unless given, as they may be to name a region. */
export type DocumentOptions = OpenOptions & SegmentOptions;

/** The name's extension tells the format. A document that is given as a string comes back as one. */
export function translateDocument(
  model: LoadedModel,
  name: string,
  content: string,
  options?: DocumentOptions,
): Promise<TranslatedDocument<string>>;
export function translateDocument(
  model: LoadedModel,
  name: string,
  content: Uint8Array,
  options?: DocumentOptions,
): Promise<TranslatedDocument<Uint8Array>>;
export async function translateDocument(
  model: LoadedModel,
  name: string,
  content: string | Uint8Array,
  options: DocumentOptions = {},
): Promise<TranslatedDocument<string | Uint8Array>> {
  const { languages } = model.info;
  if (languages.length !== 2) throw new ForewordError('The model is not a translator.');
  const { openDocument, refuseOtherLanguages, translateOpened } = await import('@foreword/documents');
  const { from = languages[0], to = languages[1] } = options;
  const document = await openDocument(name, content as Uint8Array, { ...options, from, to });
  refuseOtherLanguages(document, { from: options.from ? undefined : from, to });
  return translateOpened(model, document, options);
}
