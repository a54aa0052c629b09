// Which files a run translates, and where each translation goes.

import type { BigIntStats } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, extname, join, resolve } from 'node:path';
import { ForewordError } from '@foreword/core';
import { DOCUMENT_EXTENSIONS, formatOf } from '@foreword/documents';

export interface Job {
  input: string;
  output: string;
}

/** Hidden files, installed packages, and the lock files that Word leaves beside a document. */
const PASSED_OVER = /^(?:\.|~\$|node_modules$)/;
/** Files that programs read, whose strings are names and commands. */
const SETTINGS =
  /^(?:(?:package(?:-lock)?|npm-shrinkwrap|composer|bower|deno|biome|turbo|lerna|angular|vercel|renovate|manifest|[jt]sconfig(?:\..+)?|.+[.-](?:config|schema))\.json|(?:requirements(?:[-_.].+)?|robots|CMakeLists)\.txt)$/;
/** Formats that one might hope to convert to. */
const OTHER_FORMATS = /\.(?:pdf|doc|odt|rtf|tmx|csv|tsv|xlsx|ya?ml|ass)$/i;

const statOf = (path: string) => stat(path, { bigint: true }).catch(() => undefined);
/** The same for all of a file's names. */
const identityOf = (stats: BigIntStats | undefined) => stats && `${stats.dev} ${stats.ino}`;
/** A template's translation is a catalogue. */
const translatedName = (name: string) => name.replace(/\.pot$/i, '.po');

/** A translation keeps its format, so a name that promises another is a mistake. */
function refuseOtherFormat({ input, output }: Job): void {
  const kindOf = (name: string) => (formatOf(name) === 'subtitles' ? extname(name).toLowerCase() : formatOf(name));
  if (formatOf(input) && (formatOf(output) || OTHER_FORMATS.test(output)) && kindOf(input) !== kindOf(output)) {
    throw new ForewordError(
      `${input} keeps its format, and is not converted to ${extname(output)}. Give the output the extension ${extname(translatedName(input))}.`,
    );
  }
}

/** Throws before any work if a translation would replace an input or another translation. `others` are no documents. */
export async function planJobs(
  paths: readonly string[],
  output: string,
  resources: readonly string[],
): Promise<{ jobs: Job[]; others: string[] }> {
  const [jobs, others]: [Job[], string[]] = [[], []];
  const target = await statOf(output);

  /** `above` has the folders that lead here, since a link may lead back to one. */
  async function addFolder(folder: string, into: string, above: (string | undefined)[]): Promise<void> {
    for (const name of (await readdir(folder)).filter((own) => !PASSED_OVER.test(own)).sort()) {
      const input = join(folder, name);
      const stats = await statOf(input);
      if (stats?.isDirectory()) {
        const identity = identityOf(stats);
        if (identity !== identityOf(target) && !above.includes(identity))
          await addFolder(input, join(into, name), [...above, identity]);
      } else if (formatOf(name) && !SETTINGS.test(name)) jobs.push({ input, output: join(into, translatedName(name)) });
      else others.push(input);
    }
  }
  for (const input of paths) {
    const stats = await statOf(input);
    if (!stats) throw new ForewordError(`Cannot read ${input}: there is no such file or folder.`);
    const isAlone = paths.length === 1;
    const isToFile = isAlone && !stats.isDirectory() && !target?.isDirectory() && !/[/\\]$/.test(output);
    if (target && !(isToFile ? target.isFile() : target.isDirectory()))
      throw new ForewordError(`${output} is not a ${isToFile ? 'plain file' : 'folder'}.`);
    if (stats.isDirectory())
      await addFolder(input, isAlone ? output : join(output, basename(resolve(input))), [identityOf(stats)]);
    else jobs.push({ input, output: isToFile ? output : join(output, translatedName(basename(input))) });
  }
  if (jobs.length === 0)
    throw new ForewordError(
      `There is no document in ${paths.join(', ')}. The formats are ${DOCUMENT_EXTENSIONS.join(' ')}.`,
    );

  const inputs = new Set(
    await Promise.all([...jobs.map(({ input }) => input), ...resources].map((path) => statOf(path).then(identityOf))),
  );
  const outputs = new Map<string, string>();
  for (const job of jobs) {
    refuseOtherFormat(job);
    const identity = identityOf(await statOf(job.output));
    if (identity && inputs.has(identity))
      throw new ForewordError(`The output is also an input (${job.output}). Write the translations elsewhere.`);
    const earlier = outputs.get(job.output);
    if (earlier)
      throw new ForewordError(
        `${earlier} and ${job.input} would both become ${job.output}. Translate them in separate runs.`,
      );
    outputs.set(job.output, job.input);
  }
  return { jobs, others };
}
