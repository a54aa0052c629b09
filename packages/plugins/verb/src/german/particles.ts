// The particles of separable verbs, which a main clause leaves to its end: "ich nehme an der Konferenz teil".

import { infinitiveOf, isAuxiliary, wordSet } from './forms.ts';

/** Without those that more often end a clause as an adverb or an adjective, such as wieder, da and klar. */
const PARTICLES = wordSet(`
  ab an auf aufrecht aus auseinander bei bereit bevor dar dazu durch ein einher entgegen entlang fern fest fort frei
  gegenüber heim her herab heran herauf heraus herbei herein herüber herum herunter hervor hin hinab hinauf hinaus
  hinein hinüber hinunter hinweg hinterher hinzu hoch infrage inne leid los mit nach nahe nieder preis ran raus rein
  rüber rum runter statt teil überein um unter vor voran voraus vorbei vorüber vorweg wahr weg weh weiter wider zu
  zugrunde zugute zurecht zurück zusammen zustande
`);
/** Phrases that end in such a word, and belong to no verb. */
const PHRASES = new RegExp(
  ' (?:nach wie vor|ab und (?:zu|an)|hin und her|auf und ab|nach und nach|durch und durch|und so (?:weiter|fort)|' +
    'nicht wahr|meiner (?:meinung|ansicht) nach|' +
    'von (?:anfang|beginn|jetzt|nun|heute|klein|kindheit|grund|hier|dort|da|sich|hause?|natur) (?:an|auf|aus))$',
);
/** The auxiliaries that are also the base of a separable verb, and their particles. */
const WITH_AUXILIARY = /^(?:(?:vor|an|auf|inne|teil)haben|.*lassen)$/;
/** After these it is an adjective: "lang und frei", "zu hoch". */
const BEFORE_ADJECTIVES = wordSet('und aber oder zu sehr');
const CLAUSE_BREAK = /^(?:[,;:–]|und|aber)$/;

export function isParticle(word: string): boolean {
  return PARTICLES.has(word);
}

/** Whether the last of these lower-cased words is a verb's particle. In "die Zeit ist um" it is none. */
export function endsInParticle(words: readonly string[]): boolean {
  const [particle = '', before] = [words.at(-1), words.slice(0, -1)];
  if (!isParticle(particle) || PHRASES.test(` ${words.slice(-3).join(' ')}`)) return false;
  if (BEFORE_ADJECTIVES.has(before.at(-1) ?? '')) return false;
  const clause = before.slice(before.findLastIndex((word) => CLAUSE_BREAK.test(word)) + 1);
  // Here sein can only be the possessive, since an infinitive would come last.
  const auxiliary = clause.find((word) => isAuxiliary(word) && word !== 'sein');
  if (auxiliary) return WITH_AUXILIARY.test(particle + infinitiveOf(auxiliary));
  return before.length > 0;
}
