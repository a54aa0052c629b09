// A language's plural forms, as CLDR names them and as gettext numbers them, each with a number that takes it.

import { baseLanguage, languageTag } from '@foreword/text';

/** Those that a model translates most plainly come first. */
const SAMPLES = [37, 1, 2, 3, 5, 0, 11, 21, 100];
const NUMBERS = [...SAMPLES, ...Array(201).keys()];
export const CATEGORIES = ['zero', 'one', 'two', 'few', 'many', 'other'] as const;

/** The kinds that gettext's catalogues use. CLDR tells which of them a language has. */
const FORMULAS = [
  '(n != 1)',
  '0',
  '(n > 1)',
  '(n%10!=1 || n%100==11)',
  '(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2)',
  '(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2)',
  '(n==1 ? 0 : n>=2 && n<=4 ? 1 : 2)',
  '(n==1 ? 0 : n==0 || (n%100>0 && n%100<20) ? 1 : 2)',
  '(n%10==1 && n%100!=11 ? 0 : n%10>=2 && (n%100<10 || n%100>=20) ? 1 : 2)',
  '(n%10==0 || (n%100>=11 && n%100<=19) ? 0 : n%10==1 ? 1 : 2)',
  '(n==1 ? 0 : n==2 ? 1 : 2)',
  '(n%100==1 ? 0 : n%100==2 ? 1 : n%100==3 || n%100==4 ? 2 : 3)',
  '(n==1 || n==11 ? 0 : n==2 || n==12 ? 1 : n>2 && n<20 ? 2 : 3)',
  '(n==1 ? 0 : n==2 ? 1 : n>2 && n<7 ? 2 : n>6 && n<11 ? 3 : 4)',
  '(n==1 ? 0 : n==2 ? 1 : n==0 || (n%100>2 && n%100<11) ? 2 : n%100>10 && n%100<20 ? 3 : 4)',
  '(n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n==3 ? 3 : n==6 ? 4 : 5)',
  '(n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5)',
];
const MOST_FORMS = 10;
const LONGEST_FORMULA = 1000;

type Formula = (n: number) => number;
/** C's operators, the loosest first. */
const OPERATORS: Record<string, (a: number, b: number) => number | boolean>[] = [
  { '||': (a, b) => a !== 0 || b !== 0 },
  { '&&': (a, b) => a !== 0 && b !== 0 },
  { '==': (a, b) => a === b, '!=': (a, b) => a !== b },
  { '<': (a, b) => a < b, '>': (a, b) => a > b, '<=': (a, b) => a <= b, '>=': (a, b) => a >= b },
  { '+': (a, b) => a + b, '-': (a, b) => a - b },
  { '*': (a, b) => a * b, '/': (a, b) => Math.trunc(a / b), '%': (a, b) => a % b },
];

/** The formula comes from a file, so it is never run as code. A malformed one gives NaN. */
function compile(text: string): Formula {
  const tokens = (text.match(/\d+|[|&=]{2}|[!<>]=|\S/g) ?? []).reverse();
  const takes = (token: string) => tokens.at(-1) === token && tokens.pop() !== undefined;
  let isSound = true;
  function operand(): Formula {
    const token = tokens.pop();
    if (token === 'n') return (n) => n;
    const inner = token === '!' ? operand() : token === '(' ? choice() : undefined;
    isSound &&= token === '(' ? takes(')') : /^[!\d]/.test(token ?? '');
    return token === '!' ? (n) => Number(inner!(n) === 0) : (inner ?? (() => Number(token)));
  }
  function binary(level: number): Formula {
    if (level === OPERATORS.length) return operand();
    let formula = binary(level + 1);
    while (Object.hasOwn(OPERATORS[level]!, tokens.at(-1) ?? '')) {
      const [left, operate, right] = [formula, OPERATORS[level]![tokens.pop()!]!, binary(level + 1)];
      formula = (n) => Number(operate(left(n), right(n)));
    }
    return formula;
  }
  function choice(): Formula {
    const test = binary(0);
    if (!takes('?')) return test;
    const then = choice();
    isSound &&= takes(':');
    const otherwise = choice();
    return (n) => (test(n) ? then(n) : otherwise(n));
  }
  const formula = choice();
  return isSound && tokens.length === 0 ? formula : () => Number.NaN;
}

export interface PluralForm {
  /** A number that takes it. */
  count: number;
  /** It serves 1, and perhaps 0, but no larger number. */
  isSingular: boolean;
}

/** The forms of a `Plural-Forms` header, or `undefined` if it is a template's or is malformed. */
export function gettextForms(header: string): PluralForm[] | undefined {
  const [, forms, text] = /nplurals\s*=\s*(\d+)\s*;\s*plural\s*=([^;]+)/.exec(header) ?? [];
  const length = Number(forms);
  if (!text || text.length > LONGEST_FORMULA || length < 1 || length > MOST_FORMS) return undefined;
  const formula = compile(text);
  if (!NUMBERS.every((n) => formula(n) >= 0 && formula(n) < length)) return undefined;
  return Array.from({ length }, (_, form) => {
    const own = NUMBERS.filter((n) => formula(n) === form);
    return { count: own[0] ?? SAMPLES[0]!, isSingular: own.includes(1) && own.every((n) => n <= 1) };
  });
}

/** A language that `Intl` does not know gets English's rules, and not those of the machine's locale. */
function rulesOf(language: string, type?: Intl.PluralRuleType): Intl.PluralRules {
  const tag = [languageTag(language), baseLanguage(language)].find((own) =>
    /^[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2})?$/.test(own),
  );
  return new Intl.PluralRules([...(tag ? [tag] : []), 'en'], { type });
}

/** The `Plural-Forms` header that divides the numbers as the language does. */
export function gettextHeader(language: string): string {
  const rules = rulesOf(language);
  const categories = NUMBERS.map((n) => rules.select(n));
  const headers = FORMULAS.map((text) => {
    const forms = NUMBERS.map(compile(text));
    const faults = forms.filter((form, i) => forms.indexOf(form) !== categories.indexOf(categories[i]!)).length;
    return { faults, header: `nplurals=${new Set(forms).size}; plural=${text};` };
  });
  return headers.sort((a, b) => a.faults - b.faults)[0]!.header;
}

/** In CLDR's order. A category that no small whole number has, such as French `many`, is worded as for a large one. */
export function cldrForms(language: string, type?: Intl.PluralRuleType): (PluralForm & { category: string })[] {
  const rules = rulesOf(language, type);
  return CATEGORIES.filter((category) => rules.resolvedOptions().pluralCategories.includes(category)).map(
    (category) => {
      const own = NUMBERS.filter((n) => rules.select(n) === category);
      return { category, count: own[0] ?? SAMPLES[0]!, isSingular: own.includes(1) && own.every((n) => n <= 1) };
    },
  );
}

export const categoriesOf = (language: string, type?: Intl.PluralRuleType): string[] =>
  rulesOf(language, type).resolvedOptions().pluralCategories;

export const categoryOf = (language: string, count: number, type?: Intl.PluralRuleType) =>
  rulesOf(language, type).select(count);
