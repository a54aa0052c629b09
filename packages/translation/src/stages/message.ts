// An ICU message with plurals or selects. These are moved to the outside, so that each branch is a whole sentence.

import { InputError } from '@foreword/core';
import {
  isLiteralElement,
  isPluralElement,
  isPoundElement,
  isSelectElement,
  type MessageFormatElement,
  type PluralElement,
  parse,
  type SelectElement,
} from '@formatjs/icu-messageformat-parser';
import { type Draft, edited, type Request, type Stage, withSource } from '../draft.ts';
import type { Task } from '../engine.ts';
import { type Languages, localeOf } from '../languages/index.ts';
import { type Edit, editsOf, Rewrite } from '../rewrite.ts';
import { type Gap, type Member, Sequence } from './sequence.ts';

export const HAS_SELECTOR = /\{\s*[\p{L}\p{N}_.]+\s*,\s*(?:plural|select|selectordinal)\s*,/u;
const MOST_BRANCHES = 256;
/** How a branch's text spells the plural's own number, so that it is read as a count. */
const POUND = '{#}';
/** Doubled apostrophes, quoted stretches, arguments and the plural's number. */
const SYNTAX = /''|'[{}#|][^']*(?:''[^']*)*'|\{[^{}]*\}|#/g;
/** The plainest numbers first. A category that none of them has, such as French `many`, falls back on `other`. */
const SAMPLES = [37, 1, 2, 3, 5, 0, 11, 21, 100];

type Selector = PluralElement | SelectElement;
const isSelector = (element: MessageFormatElement): element is Selector =>
  isPluralElement(element) || isSelectElement(element);

/** Makes the stage for a branch's text. `samples` gives the number that each of its counts stands for. */
export type BranchStage = (text: string, samples: ReadonlyMap<string, number>) => Stage;

/** `undefined` unless the line is a valid message with a selector. */
export function messageOf(line: string, languages: Languages, stageFor: BranchStage): Stage | undefined {
  if (!HAS_SELECTOR.test(line)) return undefined;
  let elements: MessageFormatElement[];
  try {
    elements = parse(line, { captureLocation: true, ignoreTag: true, shouldParseSkeletons: false });
  } catch {
    return undefined;
  }
  const members: Member[] = [];
  const gaps: Gap[] = [{ source: '', text: '', offset: 0 }];
  const write = (text: string) => {
    gaps.at(-1)!.text += text;
  };
  const owners = new Map<MessageFormatElement, PluralElement>();

  function expand(own: MessageFormatElement[], samples: ReadonlyMap<string, number>, innermost?: Selector): void {
    // `#` means the number only directly inside its plural, so selects go outside.
    const selector = own.find(isSelectElement) ?? own.find(isSelector);
    if (!selector) {
      if (members.length === MOST_BRANCHES)
        throw new InputError(`The message has more than ${MOST_BRANCHES} branches.`);
      const edits = own.map((element) => textOf(element, line, owners.get(element), innermost));
      members.push({
        stage: new Branch(line, edits, innermost?.type !== undefined && isPluralElement(innermost), (text) =>
          stageFor(text, samples),
        ),
        offset: 0,
      });
      gaps.push({ source: '', text: '', offset: 0 });
      return;
    }
    const plural = isPluralElement(selector) ? selector : undefined;
    const kind = plural ? (plural.pluralType === 'ordinal' ? 'selectordinal' : 'plural') : 'select';
    write(`{${selector.value}, ${kind},${plural?.offset ? ` offset:${plural.offset}` : ''}`);
    for (const { key, from, sample } of branchesOf(selector, languages)) {
      const { value } = selector.options[from]!;
      for (const element of value) if (plural) owners.set(element, plural);
      const names = plural ? [POUND, `{${plural.value}}`, `{${plural.value}, number}`] : [];
      write(` ${key} {`);
      expand(
        own.flatMap((element) => (element === selector ? value : element)),
        new Map([...samples, ...names.map((name) => [name, sample] as const)]),
        selector,
      );
      write('}');
    }
    write('}');
  }
  expand(elements, new Map());
  return new Sequence(members, gaps, branchEnd);
}

/** The translation's branches: the source's exact ones, and the target language's categories. */
function branchesOf(selector: Selector, languages: Languages): { key: string; from: string; sample: number }[] {
  const keys = Object.keys(selector.options);
  const kept = keys.map((key) => ({
    key,
    from: key,
    sample: key.startsWith('=') ? Number(key.slice(1)) : key === 'one' ? 1 : SAMPLES[0]!,
  }));
  const locales = languages.map(localeOf);
  if (!isPluralElement(selector) || locales.includes(undefined)) return kept;
  const [source, target] = locales.map((locale) => new Intl.PluralRules(locale, { type: selector.pluralType })) as [
    Intl.PluralRules,
    Intl.PluralRules,
  ];
  const categories = (['zero', 'one', 'two', 'few', 'many', 'other'] as const).flatMap((key) => {
    const sample =
      SAMPLES.find((number) => target.select(number) === key) ?? (key === 'other' ? SAMPLES[0] : undefined);
    if (sample === undefined) return [];
    const from = keys.find((own) => own === source.select(sample)) ?? 'other';
    // A source that gives only `=1` and `other` needs no more where `one` is 1 alone.
    return key === 'one' && from === 'other' && keys.includes('=1') && target.select(21) !== 'one'
      ? []
      : { key, from, sample };
  });
  return [...kept.filter(({ key }) => key.startsWith('=')), ...categories];
}

/** An element's place in the message, and its text in a branch. */
function textOf(element: MessageFormatElement, line: string, owner?: PluralElement, innermost?: Selector): Edit {
  const [start, end] = [element.location!.start.offset, element.location!.end.offset];
  if (isLiteralElement(element)) return { start, end, text: element.value };
  if (!isPoundElement(element)) return { start, end, text: line.slice(start, end) };
  if (owner === innermost) return { start, end, text: POUND };
  if (owner!.offset)
    throw new InputError('A plural with an offset and a # cannot be translated around another selector.');
  return { start, end, text: `{${owner!.value}, number}` };
}

/** At the first brace that the typed text did not open. */
function branchEnd(typed: string): number | undefined {
  const end = typed.replace(SYNTAX, (found) => ' '.repeat(found.length)).indexOf('}');
  return end < 0 ? undefined : end;
}

/** One whole branch, with ICU's quoting taken off for the model and put on its translation. */
class Branch implements Stage {
  readonly #inner: Stage;
  readonly #back: Rewrite;
  readonly #arguments: Set<string>;
  readonly #inPlural: boolean;

  constructor(line: string, elements: readonly Edit[], inPlural: boolean, stageFor: (text: string) => Stage) {
    const edits = [...elements, { start: line.length, end: line.length, text: '' }].flatMap((element, i) => [
      { start: elements[i - 1]?.end ?? 0, end: element.start, text: '' },
      ...(element.text === line.slice(element.start, element.end) ? [] : [element]),
    ]);
    const plain = new Rewrite(line, edits);
    this.#inner = stageFor(plain.text);
    this.#back = plain.inverse();
    this.#arguments = new Set(elements.flatMap(({ text, start }) => ('{#'.includes(line[start]!) ? text : [])));
    this.#inPlural = inPlural;
  }

  *translate(request: Request): Task<Draft[]> {
    const { typed = '' } = request;
    const unquoted = (found: string) => {
      if (found === '#') return this.#inPlural ? POUND : found;
      return found.startsWith('{') ? found : found.replace(/^'(?!')|(?<!^)'$/g, '').replaceAll("''", "'");
    };
    const prefix = new Rewrite(
      typed,
      editsOf(typed, SYNTAX, (found) => (found === "''" ? "'" : unquoted(found))),
    );
    const drafts = yield* this.#inner.translate({ ...request, typed: request.typed && prefix.text });
    return drafts.map((draft) => {
      const quoting = editsOf(draft.text, /\{[^{}]*\}|[{}#']/g, (found, at) => {
        if (at + found.length <= prefix.text.length) return found;
        if (this.#arguments.has(found)) return found === POUND && at >= prefix.text.length ? '#' : found;
        // An apostrophe before a brace or a `#`, as in French `l'{name}`, would start a quotation.
        if (found === "'") return /^(?:[{}#'<>|]|$)/.test(draft.text.slice(at + 1, at + 2)) ? "''" : found;
        return at < prefix.text.length || (found === '#' && !this.#inPlural)
          ? found
          : `'${found.replaceAll("'", "''")}'`;
      });
      return withSource({ ...edited(draft, [...prefix.undo, ...quoting]), sentences: [] }, this.#back);
    });
  }
}
