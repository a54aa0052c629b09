// Finds the content verb that ends a German clause: the first verb of a cluster such as "gelesen worden sein".
// Capitals tell nouns from verbs. In text without any, such as a speech recogniser's, the words before must do.

import type { Token } from '@foreword/text';
import { isPunctuation } from '../text/tokens.ts';
import { formOf, isAuxiliary, wordSet } from './forms.ts';
import { endsInParticle } from './particles.ts';

/** After these, a word that is spelt like a verb is a noun. */
const BEFORE_NOUNS = wordSet(`
  der die den dem des ein eine einen einem einer eines kein keine keinen keinem keiner unser unsere unseren unserem
  unserer ihre ihren ihrem ihrer meine meinen meinem meiner sein seine seinen seinem seiner dein deine deinen diese
  diesen diesem dieser dieses jeden jedem jeder allen vielen viele am ans beim im ins vom zum zur an auf aus bei durch
  für gegen in mit nach ohne über um unter von vor zwischen neue neuen gute guten große großen wichtige wichtigen
  andere anderen weitere weiteren eigene eigenen zwei drei
`);
/** Particles that are spelt like a noun. */
const NOUN_PARTICLES = wordSet('weg preis teil fest leid heim los rum');
const ATTRIBUTE = /(?:lich|ig|isch|al|ell|iv|bar|end)e[nmrs]?$/;
/** A clause that ends in a verb has one of these, or an auxiliary. */
const OPENERS = wordSet(`
  zu dass daß weil wenn ob als da damit obwohl während bevor nachdem indem sodass bis falls sobald solange seit
  was wer wen wem wie wo wann warum wieso weshalb worum worauf wofür wovon womit woran worüber wohin woher wozu
  der die das den dem denen deren dessen welche welcher welches welchen welchem
`);
const COORDINATORS = wordSet('und oder');

export class GermanSentence {
  readonly #words: readonly Token[];
  readonly #lowered: string[];
  readonly #hasCapitals: boolean;
  readonly #particles: boolean;
  readonly #mayBeVerb: (word: Token) => boolean;

  /** With `particles`, a separable verb's particle counts as the verb. `mayBeVerb` lets a tagger rule words out. */
  constructor(words: readonly Token[], particles = false, mayBeVerb: (word: Token) => boolean = () => true) {
    this.#particles = particles;
    this.#mayBeVerb = mayBeVerb;
    this.#words = words;
    this.#lowered = words.map(({ key }) => key.toLowerCase());
    const isCapitalised = ({ key }: Token) => /^\p{Lu}\p{Ll}/u.test(key);
    this.#hasCapitals = words.some(isCapitalised);
  }

  /** The index of the content verb of the cluster that ends the sentence. */
  finalVerb(): number | undefined {
    return this.#contentVerb(this.#words.findLastIndex((word) => !isPunctuation(word)));
  }

  /** The content verbs of the clauses that end before the last one. */
  earlierVerbs(): number[] {
    const last = this.#words.findLastIndex((word) => !isPunctuation(word));
    return this.#lowered.flatMap((word, index) => {
      const endsClause = index < last && (/^[,;:–]$/.test(word) || COORDINATORS.has(word));
      const verb = endsClause ? this.#contentVerb(index - 1) : undefined;
      // In "Ich glaube, …" the verb is second, and last only by chance.
      const isLate = verb !== undefined && verb >= 2 && !this.#words.slice(verb - 2, verb).some(isPunctuation);
      return isLate ? [verb] : [];
    });
  }

  #contentVerb(last: number): number | undefined {
    if (last < 0) return undefined;
    if (this.#particles && !this.#isNoun(last) && endsInParticle(this.#lowered.slice(0, last + 1))) return last;
    if (this.#form(last) === undefined) return undefined;
    let verb = last;
    while (isAuxiliary(this.#lowered[verb]!)) {
      const before = this.#lowered[verb - 1] === 'zu' ? verb - 2 : verb - 1;
      if (before < 1 || this.#form(before) !== 'nonFinite') break;
      verb = before;
    }
    return verb;
  }

  #isNoun(index: number): boolean {
    if (this.#hasCapitals) return this.#words[index]!.key !== this.#lowered[index];
    return NOUN_PARTICLES.has(this.#lowered[index]!) && BEFORE_NOUNS.has(this.#lowered[index - 1] ?? '');
  }

  #form(index: number): ReturnType<typeof formOf> {
    const word = this.#lowered[index]!;
    if (this.#isNoun(index)) return undefined;
    const form = isAuxiliary(word) || this.#mayBeVerb(this.#words[index]!) ? formOf(word) : undefined;
    const before = this.#lowered[index - 1] ?? '';
    if (form === undefined || before === '-' || before === 'am') return undefined;
    const earlier = this.#lowered.slice(0, index);
    if (form === 'firstPerson' && !earlier.slice(earlier.lastIndexOf(',') + 1).includes('ich')) return undefined;
    if (this.#hasCapitals || isAuxiliary(word)) return form;
    if (BEFORE_NOUNS.has(before) || ATTRIBUTE.test(before)) return undefined;
    const others = [...earlier, ...this.#lowered.slice(index + 1, index + 3)];
    return others.some((other) => OPENERS.has(other) || isAuxiliary(other)) ? form : undefined;
  }
}
