// Which of an object's keys are the forms of one plural, and the keys that the target language needs for it.

import { CATEGORIES, categoriesOf, categoryOf, cldrForms, gettextForms, gettextHeader } from '../plurals.ts';

/** i18next's `key_one` and `key_ordinal_one`, or a bare `one` in an object of forms. */
const FORM = new RegExp(`^(|.*_)(${CATEGORIES.join('|')})$`, 's');
const COUNT = /\{[{ -]{0,3}(?:count|n)\b|__count__|%d/;

/** A key of the translation, with the source's key that it is translated from. */
interface Form {
  key: string;
  source: string;
  count?: number;
}

const typeOf = (stem: string) => (stem.endsWith('_ordinal_') ? 'ordinal' : 'cardinal');

/** "Delete the file" and "Delete the files" are one message, but "Pay by card" and "Another way to pay" are two. */
function areOneMessage(singular: string | undefined, plural: string | undefined): boolean {
  if (singular === undefined || plural === undefined) return false;
  const startsOf = (text: string) => new Set(text.toLowerCase().match(/(?<!\p{L})\p{L}{1,3}/gu));
  const [one, other] = [startsOf(singular), startsOf(plural)];
  return COUNT.test(plural) || 4 * [...one].filter((start) => other.has(start)).length >= one.size + other.size;
}

/** Gives what the keys of a key's plural start with, if it is in one. A value that is no string has no text. */
export function stemFinder(texts: ReadonlyMap<string, string | undefined>, language: string) {
  const areAllForms = [...texts.keys()].every((key) => FORM.exec(key)?.[1] === '');
  function isPlural(stem: string): boolean {
    if ((stem === '' && !areAllForms) || !areOneMessage(texts.get(`${stem}one`), texts.get(`${stem}other`)))
      return false;
    // i18next looks for a `zero` in any language. An English `two` only numbers something.
    const own = ['zero', ...categoriesOf(language, typeOf(stem))];
    return CATEGORIES.every(
      (category) => !texts.has(stem + category) || (own.includes(category) && texts.get(stem + category) !== undefined),
    );
  }
  return (key: string): string | undefined => {
    const stem = FORM.exec(key)?.[1];
    if (stem !== undefined && isPlural(stem)) return stem;
    const base = key.replace(/_plural$/, '');
    const isTaken = texts.has(`${base}_other`) || texts.has(`${base}_0`) || texts.has(`${base}_1`);
    return !isTaken && areOneMessage(texts.get(base), texts.get(`${base}_plural`)) ? `${base}_` : undefined;
  };
}

/** Where no count is shown, a program may also ask for a form by its key, so none is taken away. */
export function formsOf(stem: string, texts: ReadonlyMap<string, string>, from: string, to: string): Form[] {
  const forms = texts.has(`${stem}plural`) ? numberedForms(stem, to) : namedForms(stem, texts, from, to);
  if ([...texts.values()].some((text) => COUNT.test(text))) return forms;
  const others = [...texts.keys()].filter((key) => !forms.some((form) => form.key === key));
  return [...others.map((key) => ({ key, source: key })), ...forms];
}

/** Before version 21, i18next numbered the forms as gettext does, unless there were two. */
function numberedForms(stem: string, to: string): Form[] {
  const forms = gettextForms(gettextHeader(to))!;
  return forms.map(({ count }, i) => ({
    key: forms.length === 2 ? [stem.slice(0, -1), `${stem}plural`][i]! : stem + i,
    source: count === 1 ? stem.slice(0, -1) : `${stem}plural`,
    count,
  }));
}

function namedForms(stem: string, texts: ReadonlyMap<string, string>, from: string, to: string): Form[] {
  const type = typeOf(stem);
  const forms = cldrForms(to, type).map(({ category, count, isSingular }) => {
    const own = stem + (category === 'zero' && texts.has(`${stem}zero`) ? category : categoryOf(from, count, type));
    // "One file" will not do for a form that 21 takes too.
    const fits = texts.has(own) && (count !== 1 || isSingular || type === 'ordinal');
    return {
      key: stem + category,
      source: fits ? own : `${stem}other`,
      count: count === 1 && !fits && !isSingular ? 21 : count,
    };
  });
  const zero = { key: `${stem}zero`, source: `${stem}zero`, count: 0 };
  return texts.has(zero.key) && forms[0]!.key !== zero.key ? [zero, ...forms] : forms;
}
