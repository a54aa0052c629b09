// Person-number generalisation: from `pagamos # we pay`, the entry for `pago`, `paga` and the rest.

import { histogram, type Sentences } from '../data/rows.ts';
import type { Entry } from '../tuples/entries.ts';
import type { Unit } from '../tuples/units.ts';
import { grammarOf, PERSONS, type Person, PRONOUN, type VerbForm } from './verbs.ts';

/** `plain` generalises only to forms that training never saw, and `extended` to all. */
export const VERB_CLASSES = ['none', 'classes', 'plain', 'extended'] as const;
export type VerbClasses = (typeof VERB_CLASSES)[number];

// No word starts with a space, so these source keys are no word's.
export const classKey = ({ verbClass }: VerbForm): string => ` ${verbClass}`;
export const formKey = ({ verbClass, template, person }: VerbForm): string => ` ${verbClass} ${template} ${person}`;

const agreement = (person: Person) => person.slice(0, 2);
const isFiniteSlot = (slot: string) => slot !== PRONOUN && slot.startsWith('[');

/** Gives a verb form's symbols in another person, if the corpus has shown how its finite verb inflects. */
function inflector(target: Sentences<Unit>, language: string) {
  const counts = histogram(target.ids, target.types.length);
  const forms = new Map<string, string>();
  const { pronouns, hasTwoForms } = grammarOf(language);
  const cell = (slot: string, person: Person) =>
    slot + (hasTwoForms(slot) ? agreement(person) === '3s' : agreement(person));
  for (const type of [...target.types.keys()].sort((a, b) => counts[a]! - counts[b]!)) {
    const { verb, keys } = target.types[type]!;
    const finite = verb?.template.findIndex(isFiniteSlot) ?? -1;
    if (verb?.person && finite >= 0) forms.set(cell(verb.template[finite]!, verb.person), keys[finite]!);
  }
  return ({ verb, keys }: Unit, person: Person): string[] | undefined => {
    const symbols = verb!.template.map((slot, at) => {
      if (slot === PRONOUN) return pronouns[PERSONS.indexOf(person)];
      return isFiniteSlot(slot) ? forms.get(cell(slot, person)) : keys[at];
    });
    return symbols.every((symbol) => symbol !== undefined) ? symbols : undefined;
  };
}

/** Entries under which an unseen source form is still found: by its class alone, and by its analysis. */
export function generalised(entries: readonly Entry[], mode: VerbClasses, target: Sentences<Unit>, language: string) {
  if (mode === 'none') return [];
  const inflect = inflector(target, language);
  const made = new Map<string, Entry>();
  function add(entry: Entry, verb: Unit, key: string, targetKeys: string[]): void {
    const sourceKeys = entry.source.map((unit, at) => (unit === verb ? key : entry.sourceKeys[at]!));
    const identity = JSON.stringify([entry.tuple.name, sourceKeys, targetKeys]);
    made.set(identity, { ...entry, sourceKeys, targetKeys, count: entry.count + (made.get(identity)?.count ?? 0) });
  }
  for (const entry of entries) {
    const [from, to] = [entry.source.filter(({ verb }) => verb), entry.target.filter(({ verb }) => verb)];
    if (from.length !== 1) continue;
    const form = from[0]!.verb!;
    add(entry, from[0]!, classKey(form), entry.targetKeys);
    const translation = to.length === 1 ? to[0]!.verb!.person : undefined;
    if (mode === 'classes' || !form.person || !translation || agreement(translation) !== agreement(form.person))
      continue;
    for (const person of PERSONS) {
      const symbols = person === form.person ? to[0]!.keys : inflect(to[0]!, person);
      if (!symbols) continue;
      const targetKeys = entry.target.flatMap((unit) => (unit === to[0] ? symbols : unit.keys));
      add(entry, from[0]!, formKey({ ...form, person }), targetKeys);
    }
  }
  return [...made.values()];
}
