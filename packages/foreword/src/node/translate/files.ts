// Translates files and folders on disk, each file in its own format and by the model for its languages.

import { mkdir, readFile, realpath, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { ForewordError, GpuError, ModelError, messageOf, type Progress, readManifest } from '@foreword/core';
import { replaceFile, unlessMissing, writeFailure } from '@foreword/core/node/internal';
import {
  type Document,
  MAX_DOCUMENT_BYTES,
  openDocument,
  refuseOtherLanguages,
  type SegmentReport,
  sampleOf,
  translateOpened,
} from '@foreword/documents';
import {
  baseLanguage,
  closestLanguage,
  closestPair,
  describeLanguages,
  pairsOf,
  UnreadableInputError,
} from '@foreword/text';
import { type HostOptions, locate, type ModelSource } from '../../host.ts';
import { nodePlatform } from '../platform.ts';
import { type Job, planJobs } from './plan.ts';
import { type Pair, pairOption, ResourceError, Translators } from './translators.ts';

export interface TranslateOptions extends Omit<HostOptions, 'language'> {
  /** With one file, the file to write. With more, or with a folder, a folder. */
  output: string;
  /** Needed unless the files or the model name it. */
  to?: string;
  /** By default the file's own or the model's, and failing those it is told from the text. */
  from?: string;
  /** By default the pair's OPUS-MT model, from the hub. */
  model?: ModelSource;
  /** The paths of glossaries and of memories, which are read for each pair of languages. */
  glossaries?: readonly string[];
  memories?: readonly string[];
  /** Of files that do not state their own. */
  encoding?: string;
  /** Replace the files that an output folder has. Without it, each is kept and reported, since someone may have edited it. */
  overwrite?: boolean;
  /** Also replace translations that are there but not confirmed. */
  overwriteDrafts?: boolean;
  /** Told of each file as soon as it is done or has failed. */
  onFile?(report: FileReport): void;
  /** Words the advice to use another model. */
  retryWith?(model: string): string;
}

/** A file with an `error` was not written. */
export type FileReport = Job & (Omit<SegmentReport, 'translations'> | { error: string });

/** Enough to tell a language by. */
const SAMPLE = { characters: 3000, files: 20 };

async function openFile(path: string, options: Parameters<typeof openDocument>[2]): Promise<Document> {
  const stats = await stat(path);
  if (!stats.isFile()) throw new UnreadableInputError(`${path} is not a plain file.`);
  if (stats.size > MAX_DOCUMENT_BYTES)
    throw new UnreadableInputError(`${path} is larger than the limit of ${MAX_DOCUMENT_BYTES / 2 ** 20} MiB.`);
  return openDocument(path, await readFile(path), options);
}

/** The file appears, or is replaced, only once it is whole. */
async function save(path: string, content: Uint8Array, signal?: AbortSignal): Promise<void> {
  await mkdir(dirname(path), { recursive: true }).catch((error) => Promise.reject(writeFailure(path, error)));
  const existing = await unlessMissing(stat(path));
  await replaceFile(existing ? await realpath(path) : path, content, { mode: existing?.mode, signal });
}

/** One guess for the whole run, since a short file says too little. */
async function detectSource(
  jobs: readonly Job[],
  options: TranslateOptions,
  among?: string[],
): Promise<string | undefined> {
  let sample = '';
  for (const { input } of jobs.slice(0, SAMPLE.files)) {
    if (sample.length < SAMPLE.characters)
      sample += await openFile(input, options).then(
        (document) => `${sampleOf(document)} `,
        () => '',
      );
  }
  const { detect } = await import('tinyld');
  const language = detect(sample.toLowerCase(), { only: among?.map(baseLanguage) ?? [] }) || undefined;
  if (language)
    options.log?.({
      event: 'detected',
      language,
      message: `The text seems to be in ${language}. If it is not, name its language with --from.`,
    });
  return language;
}

/** One bad file does not stop the others. It throws only for what would fail them all, such as a model that is missing. */
export async function translateFiles(paths: readonly string[], options: TranslateOptions): Promise<FileReport[]> {
  const { signal, log, encoding, overwriteDrafts } = options;
  const { jobs, others } = await planJobs(paths, options.output, [
    ...(options.glossaries ?? []),
    ...(options.memories ?? []),
  ]);
  if (others.length > 0) {
    const named = `${others.slice(0, 3).join(', ')}${others.length > 3 ? ` and ${others.length - 3} more` : ''}`;
    log?.({ event: 'passed-over', files: others, message: `Not documents, and not copied: ${named}.` });
  }
  const language = options.from && options.to ? pairOption([options.from, options.to]) : undefined;
  const named =
    options.model === undefined ? undefined : await locate(nodePlatform, options.model, { ...options, language });
  const manifest = named && (await readManifest(named));
  const served = manifest && pairsOf(manifest);
  if (named && !served) throw new ForewordError(`${named.name} is not a translator.`);
  const ownSource = served?.sources.length === 1 ? served.sources[0] : undefined;
  const ownTarget = served?.targets.length === 1 ? served.targets[0] : manifest?.languages[1];
  if (served && options.to && !closestLanguage(options.to, served.targets)) {
    throw new ForewordError(`The model translates ${describeLanguages(manifest)}, and not into ${options.to}.`);
  }
  let detected: Promise<string | undefined> | undefined;

  /** A document with nothing to translate needs no pair. */
  async function open(path: string): Promise<{ document: Document; pair?: Pair }> {
    const assumed = { from: options.from ?? ownSource, to: options.to ?? ownTarget };
    const document = await openFile(path, { ...assumed, encoding });
    refuseOtherLanguages(document, { to: options.to });
    if (document.segments.length === 0) return { document };
    const { isBilingual, sourceLanguage, targetLanguage, format } = document;
    const to = targetLanguage ?? assumed.to;
    if (!to) throw new UnreadableInputError(`${path} does not say what language to translate into. Name it with --to.`);
    // gettext's sources are English, unless the header says otherwise.
    let from =
      options.from ??
      (isBilingual ? sourceLanguage : undefined) ??
      ownSource ??
      sourceLanguage ??
      (format === 'po' ? 'en' : undefined);
    if (!from) {
      detected ??= detectSource(jobs, options, served?.sources);
      from = await detected;
      if (!from)
        throw new UnreadableInputError(`The language of ${path} cannot be told from its text. Name it with --from.`);
    }
    const isSame = from === assumed.from || isBilingual || !['json', 'subtitles', 'html'].includes(format);
    return { document: isSame ? document : await openFile(path, { from, to, encoding }), pair: [from, to] };
  }

  const translators = new Translators(named, options);
  async function translate({ input, output }: Job, index: number): Promise<Omit<SegmentReport, 'translations'>> {
    // A file that the user named is replaced, as by every other command.
    const mayReplace = options.overwrite || output === options.output;
    if (!mayReplace && (await unlessMissing(stat(output)))?.size)
      throw new ForewordError(`${output} exists, and may have been edited. It is kept; --overwrite replaces it.`);
    const { document, pair } = await open(input);
    if (!pair) {
      await save(output, await document.write([]), signal);
      return { warnings: [], counts: { translated: 0, finished: 0, locked: 0, drafts: 0, failed: 0 } };
    }
    if (manifest ? !closestPair(manifest, pair) : baseLanguage(pair[0]) === baseLanguage(pair[1])) {
      const reason = manifest ? `the model translates ${describeLanguages(manifest)}` : 'those are one language';
      throw new UnreadableInputError(`${input} is to go from ${pair[0]} into ${pair[1]}, but ${reason}.`);
    }
    const { model, answers } = await translators.for(pair);
    const stage = jobs.length > 1 ? `${input} (${index + 1} of ${jobs.length})` : input;
    const progress = (own: Omit<Progress, 'stage'>) => options.progress?.({ ...own, stage });
    const { content, ...report } = await translateOpened(model, document, {
      answers,
      overwriteDrafts,
      signal,
      progress,
    });
    await save(output, content, signal);
    return report;
  }

  const reports: FileReport[] = [];
  try {
    for (const [index, job] of jobs.entries()) {
      const report = await translate(job, index).catch((error: unknown) => {
        signal?.throwIfAborted();
        // Where each file names its own languages, the next may need another model.
        if (
          error instanceof GpuError ||
          error instanceof ResourceError ||
          (error instanceof ModelError && (named || options.to))
        )
          throw error;
        const isExplained = error instanceof ForewordError || error instanceof UnreadableInputError;
        return { error: isExplained ? error.message : `${job.input}: ${messageOf(error)}` };
      });
      reports.push({ ...job, ...report });
      options.onFile?.(reports.at(-1)!);
    }
    return reports;
  } finally {
    translators.dispose();
  }
}
