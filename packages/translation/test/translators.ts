// Translators that know only the plugin contract, as a third party's would, each with faults of its own.

import { withTranslationLayer } from '../src/index.ts';

const table = (text) => new Map<string, string>(text.split(' ').map((entry) => entry.replaceAll('_', ' ').split(':')));
const WORDS = table(
  'she:elle bought:a_acheté a:une red:rouge car:voiture the:le cat:chat sleeps:dort it:il rains:pleut and:et is:est ' +
    'here:ici files:fichiers file:fichier deleted:supprimés you:vous have:avez open:ouvrez door:porte for:pour ' +
    'costs:coûte not:ne_pas hello:bonjour see:voir of:de friend:ami invited:a_invité guest:invité guests:invités ' +
    "nobody:personne then:puis run:lancez we:nous walk:marchons slowly:lentement home:à_la_maison from:d' dollars:dollars",
);
const ADJECTIVES = ['red'];

export const tokensOf = (text) =>
  Array.from(text.matchAll(/[-+$€]?\d[\d.,]*\d|[\p{L}\p{N}]+|\S/gu), ({ 0: word, index }) => ({
    text: word,
    start: index,
    end: index + word.length,
  }));

/** `words` are `[text, index of its source token]`. */
export function written(text, words) {
  let target = '';
  const tokens = words.map(([word]) => {
    if (target !== '' && !/^[.,!?]$/.test(word) && !target.endsWith("'")) target += ' ';
    target += word;
    return { text: word, start: target.length - word.length, end: target.length };
  });
  const alignments = words.flatMap(([, source], at) => (source === undefined ? [] : [[source, at]]));
  return { text, tokens: tokensOf(text), candidates: [{ text: target, score: -1, tokens }], alignments };
}

/** Word for word, with an adjective after its noun. It copies what it does not know, which includes capitals. */
export function phrasebook(text, change = (word) => word) {
  const sources = tokensOf(text).map((token, at) => [token.text, at]);
  for (let at = sources.length - 2; at >= 0; at--) {
    if (ADJECTIVES.includes(sources[at][0]) && /\w/.test(sources[at + 1][0]))
      sources.splice(at, 2, sources[at + 1], sources[at]);
  }
  const words = sources.flatMap(([word, at]) => {
    const known = WORDS.get(at === 0 ? word.replace(/^./, (letter) => letter.toLowerCase()) : word);
    const translated = at === 0 && known && /^\p{Lu}/u.test(word) ? known[0].toUpperCase() + known.slice(1) : known;
    return (change(translated ?? word) || '').split(' ').flatMap((own) => (own ? [[own, at]] : []));
  });
  return written(text, words);
}

/** After a prefix come the words of the translation that lie past as many words. */
function completed(result, prefix = '') {
  const [{ text, tokens }] = result.candidates;
  if (text.startsWith(prefix)) return result;
  const typed = tokensOf(prefix).length;
  const rest = text.slice(tokens[typed - 1]?.end ?? text.length);
  const whole = prefix + (prefix.endsWith(' ') ? rest.trimStart() : rest);
  const own = tokensOf(whole);
  const alignments = result.alignments?.filter(([, target]) => target < own.length);
  return { ...result, candidates: [{ text: whole, score: -2, tokens: own }], alignments };
}

/** `answer` gives a result, a text, or several texts. `seen` has all that reached it. */
export function layered(answer = phrasebook, options = {}) {
  const seen = [];
  async function update({ text, prefix }, { top = 1, signal } = {}) {
    signal?.throwIfAborted();
    seen.push(text, ...(prefix ? [prefix] : []));
    const given = answer(text);
    if (given.candidates) return completed(given, prefix);
    const candidates = [given].flat().map((own, rank) => ({ text: own, score: -1 - rank / 10 }));
    return { text, candidates: candidates.filter((own) => own.text.startsWith(prefix ?? '')).slice(0, top) };
  }
  const predictor = withTranslationLayer(
    {
      defaultTop: 1,
      predict: (inputs, given) => Promise.all(inputs.map((input) => update(input, given))),
      stream: () => ({ update, dispose() {} }),
      dispose() {},
    },
    { languages: ['en', 'fr'], ...options },
  );
  const result = async (text, prefix?, top?) => (await predictor.predict([{ text, prefix }], { top }))[0];
  return { predictor, seen, result, best: async (text, prefix?) => (await result(text, prefix)).candidates[0]?.text };
}
