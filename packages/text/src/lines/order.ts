// Notices parallel data that is the wrong way round, as a pattern such as train.* gives it, by its text or its names.

import { baseLanguage, languageTag } from '../language.ts';
import type { LanguagePair } from '../languages/pairs.ts';
import { UnreadableInputError } from './decode.ts';
import type { LineSource } from './parallel.ts';

/** Less text does not show its language, and more is not looked at. */
const SAMPLE = { least: 80, most: 2048 };

type Signs = readonly (string | undefined)[];

const baseOf = (code: string) => baseLanguage(languageTag(code));
export const languageName = (code: string): string =>
  (/^[a-z]{2,3}$/.test(baseOf(code)) && new Intl.DisplayNames('en', { type: 'language' }).of(baseOf(code))) || code;
const isSwapped = ([first, ...others]: Signs, [from, into]: Signs) => first === into && others.includes(from);

/** Chosen among all that the detector knows, so that text in none of them is hardly ever taken for the pair's. */
async function languageOf(lines: AsyncIterable<string> | Iterable<string>): Promise<string | undefined> {
  let sample = '';
  for await (const line of lines) {
    sample += `${line} `;
    if (sample.length >= SAMPLE.most) break;
  }
  if (sample.length < SAMPLE.least) return undefined;
  const { franc } = await import('franc-min');
  return baseOf(franc(sample));
}

/** For the source's lines and then the target's. */
export async function areSwapped(sides: readonly string[][], languages: LanguagePair): Promise<boolean> {
  const wanted = languages.map(baseOf);
  return wanted[0] !== wanted[1] && isSwapped(await Promise.all(sides.map(languageOf)), wanted);
}

/** `files` are a source and then its translations. Their names count unless their text shows that all is well. */
export async function refuseSwapped(files: readonly LineSource[], languages: LanguagePair): Promise<void> {
  const wanted = languages.map(baseOf);
  const [from, into] = wanted;
  if (from === into) return;
  const written = await Promise.all(files.map(languageOf));
  if (written.every((own, at) => own === (at === 0 ? from : into))) return;

  const codeOf = (word = '') =>
    wanted.find((code) => baseOf(word) === code || languageName(code).toLowerCase() === word);
  const lowered = files.map(({ name }) => name.toLowerCase());
  // In europarl.es-en.en beside europarl.es-en.es, the language is the word that one name has more of.
  const words = lowered.map((name) => name.split(/[^a-z]+/).map(codeOf));
  const count = (at: number, code: string) => words[at]!.filter((own) => own === code).length;
  const named = files.map((_, at) => wanted.find((code) => count(at, code) > count(at === 0 ? 1 : 0, code)));
  const endings = lowered.map((name) => codeOf(/\.([a-z]{2,3})$/.exec(name.replace(/(\.txt)?(\.gz)?$/, ''))?.[1]));
  const misnamed = endings.findIndex((own, at) => own === (at === 0 ? into : from));
  if (!isSwapped(written, wanted) && !isSwapped(named, wanted) && misnamed < 0) return;
  const [culprit, language] = misnamed > 0 ? [files[misnamed]!, languages[0]] : [files[0]!, languages[1]];
  throw new UnreadableInputError(
    `${culprit.name} seems to be in ${languageName(language)}, so the files are in the wrong order. ` +
      `For ${languages.join('-')}, give the source (${languages[0]}) first, and then its translation (${languages[1]}).`,
  );
}
