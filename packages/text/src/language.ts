// Language tags: reading the ways that people and models write them, and finding the one that fits best.

import { groupMembers } from './languages/groups.ts';

/** Codes that OPUS and M2M100 made up. */
const MADE_UP = new Map(
  Object.entries({ jap: 'ja', pob: 'pt-BR', zhs: 'zh-Hans', zht: 'zh-Hant', cn: 'zh', ns: 'nso' }),
);
/** Codes that `Intl` leaves alone, or folds into another language. */
const ALIASES = new Map(
  Object.entries({
    ...{ pbt: 'ps', quy: 'qu', fuv: 'ff', ajp: 'ajp' },
    ...{ mol: 'ro-MD', hbs: 'sh', sh: 'sh', twi: 'tw', tw: 'tw', tgl: 'tl', fil: 'tl', tl: 'tl' },
  }),
);
const TAG = /^([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?$/i;

/** The language itself, which decides the rules for its text: `de` for `de-CH`, `de_DE` or `DE`. */
export function baseLanguage(tag: string): string {
  const base = tag.toLowerCase().split(/[-_]/)[0]!;
  return MADE_UP.get(base)?.split('-')[0] ?? base;
}

/** BCP 47 in its shortest form: `fr` for `fra`, `zh-Hant` for `cmn_Hant`, `pt-BR` for `pob`. Other names stay. */
export function languageTag(code: string): string {
  const [, written, script, region] = TAG.exec(code) ?? [];
  if (!written) return code;
  const [, language, ownScript, ownRegion] = TAG.exec(
    MADE_UP.get(written.toLowerCase()) ?? ALIASES.get(written.toLowerCase()) ?? new Intl.Locale(written).baseName,
  )!;
  const { script: titled } = new Intl.Locale('und', { script: script ?? ownScript });
  return [language, titled, (region ?? ownRegion)?.toUpperCase()].filter(Boolean).join('-');
}

interface Variety {
  language: string;
  script?: string;
  region?: string;
  /** The script as written, or else the usual one of the language in that region. */
  likelyScript?: string;
}

/** A multilingual model has hundreds of tags, and `Intl` is slow. Requests bring any number of others. */
const varieties = new Map<string, Variety>();
const MOST_VARIETIES = 4096;

function varietyOf(code: string): Variety {
  const known = varieties.get(code);
  if (known) return known;
  const tag = languageTag(code);
  const [, language = baseLanguage(languageTag(baseLanguage(code))), script, region] = TAG.exec(tag) ?? [];
  const likelyScript = TAG.test(tag) ? new Intl.Locale(tag).maximize().script : undefined;
  // Norwegian is Bokmål unless it says otherwise.
  const variety = { language: language === 'no' ? 'nb' : language, script, region, likelyScript };
  if (varieties.size < MOST_VARIETIES) varieties.set(code, variety);
  return variety;
}

const EXACT_FIT = 8;

/**
 * How well a model's language serves for the one that is wanted: more is better, and 0 is not at all.
 * Another region's variety will do. Another script will do only if one of the two tags does not imply a script.
 */
export function languageFit(wanted: string, offered: string): number {
  const [asked, own] = [varietyOf(wanted), varietyOf(offered)];
  if (asked.language !== own.language) return 0;
  if (asked.script === own.script && asked.region === own.region) return EXACT_FIT;
  const regionFit = own.region === undefined ? 1 : 2 * Number(own.region === asked.region);
  if (asked.likelyScript === own.likelyScript) return 3 + regionFit + Number(own.script !== undefined) / 2;
  return (asked.script || asked.region) && (own.script || own.region) ? 0 : 1 + regionFit / 2;
}

/** The first of those that fit best, if any fits. */
export function closestLanguage(wanted: string, offered: readonly string[]): string | undefined {
  const fits = offered.map((tag) => languageFit(wanted, tag));
  const best = Math.max(0, ...fits);
  return best > 0 ? offered[fits.indexOf(best)] : undefined;
}

/** Without a script that goes without saying: `fr` for `fr-Latn`, and `zh` for `zh-Hans`, but `zh-Hant` stays. */
export function withoutUsualScript(tag: string): string {
  const { script } = varietyOf(tag);
  const bare = tag.replace(`-${script}`, '');
  const usual = varietyOf(bare).likelyScript;
  return script === usual || (script === 'Hang' && usual === 'Kore') ? bare : tag;
}

/** The languages that a model's name for one side stands for: one, a group such as `ROMANCE`, or `cat_oci_spa`. */
export function languagesNamed(name: string): string[] {
  const parts = name.split(/^[a-z]{2,3}(_[a-z]{2,3}){2,}$|^[a-z]{2,3}_[a-z]{3}$/.test(name) ? '_' : '+');
  return [...new Set(parts.flatMap((part) => groupMembers(part) ?? part).map(languageTag))];
}

/** Whether words have spaces between them. */
export function writesSpaces(language: string): boolean {
  return isChinese(language) ? false : !['ja', 'th', 'lo', 'km', 'my'].includes(varietyOf(language).language);
}

export function isChinese(language: string): boolean {
  const variety = varietyOf(language);
  return ['zh', 'yue', 'wuu', 'lzh'].includes(variety.language) && variety.script !== 'Latn';
}

/** Whether a tag with hyphens is well formed, and has a region that exists. */
function isTag(text: string): boolean {
  if (/^[a-z]{2,3}_\w+$/i.test(text)) return true;
  const [, language, , region] = TAG.exec(text) ?? [];
  const regions = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });
  return language !== undefined && (region === undefined || regions.of(region.toUpperCase()) !== undefined);
}

/** The ways to read `fr-en`, `en-pt-BR` or `zh_Hant-en` as two tags, as written. More than one is ambiguous. */
export function readingsOfPair(text: string): [source: string, target: string][] {
  const readings = [...text.slice(0, 64).matchAll(/-/g)]
    .map(({ index }): [string, string] => [text.slice(0, index), text.slice(index + 1)])
    .filter((pair) => pair.every(isTag));
  // `en-pt-br` could also be English in Portugal, into Breton.
  const isCased = (tag: string) => /^[a-z]+([-_][A-Z\d]\w+)*$/.test(tag);
  const isAtHome = (tag: string) => {
    const { language, region } = varietyOf(tag);
    return !region || new Intl.Locale('und', { region }).maximize().language === language;
  };
  const narrowed = [isCased, isAtHome].map((test) => readings.filter((pair) => pair.every(test)));
  return narrowed.find(({ length }) => length === 1) ?? readings;
}
