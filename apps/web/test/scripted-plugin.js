// A third party's plugin with known answers. It looks translations up, and gives every shape of the contract.

export const TRANSLATIONS = {
  'Le chat dort.': ['The cat sleeps.', 'The kitten naps.', 'A cat is asleep.'],
  'Payez <1>1 200 euros</1> demain.<2/>': ['Pay <1>1,200 euros</1> tomorrow.<2/>'],
  'Payez <1>1 200 euros</1> demain.{1}': ['Pay <1>1,200 euros</1> tomorrow.{1}'],
  'It rains.': ['雨が降っています。'],
};
const DOUBTFUL = 'sleeps';
const TAGS = { cat: 'N', sleeps: 'S\\NP' };

const wordsOf = (text) =>
  Array.from(text.matchAll(/[\p{L}\p{N}]+/gu), ({ 0: word, index }) => ({
    text: word,
    start: index,
    end: index + word.length,
    score: word === DOUBTFUL ? -3 : -0.1,
    tag: TAGS[word],
  }));

function translate({ text, prefix = '' }, top) {
  const known = (TRANSLATIONS[text] ?? []).filter((translation) => translation.startsWith(prefix));
  const texts = known.length > 0 ? known : [`${prefix} and so on`];
  return {
    text,
    candidates: texts.slice(0, top).map((own, i) => ({ text: own, score: -1 - i, tokens: wordsOf(own) })),
  };
}

function analyse({ text }) {
  const tokens = wordsOf(text).map((token) => ({ ...token, tag: '<img src=x>' }));
  const chunks = text.split(/(?<= )/);
  return {
    text,
    candidates: [{ text: `<b>${text}</b>`, score: -0.5, tokens }],
    other: 0.25,
    tokens,
    attention: [tokens.map(() => 1 / tokens.length)],
    chunks: chunks.map((chunk, i) => ({ text: chunk, head: i === 0 ? 1 : chunks.length })),
    anticipated: [{ candidates: [{ text: 'coming', score: -1 }] }],
    alignments: tokens.map((_, i) => [i, tokens.length - 1 - i]),
  };
}

export default {
  name: 'scripted',
  apiVersion: 1,
  description: 'Gives known answers',
  async load({ model }) {
    async function update(input, { top = 5 } = {}) {
      // A test can hold answers back, and see what was asked.
      globalThis.asked?.push(input);
      await globalThis.gate;
      return model.info.languages.length === 2 ? translate(input, top) : analyse(input);
    }
    return {
      takesRawText: true,
      predict: (inputs, options) => Promise.all(inputs.map((input) => update(input, options))),
      stream: () => ({ update, dispose() {} }),
      dispose() {},
    };
  },
};
