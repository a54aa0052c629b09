// German examples from raw text, and how German words are read. The expected verbs are model-labelled.

import { characters, Vocabulary } from '@foreword/text';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { extractVerbs } from '../src/examples/command.ts';
import { readExamples } from '../src/examples/read.ts';
import { earlierGermanVerbs, finalGermanVerb } from '../src/german/examples.ts';
import { infinitiveOf } from '../src/german/forms.ts';
import { chooseTokens, Lexicon } from '../src/text/lexicon.ts';
import { spacedWords } from '../src/text/tokens.ts';
import { collect, corpusOf } from './corpus.ts';

const spoken = (text: string) => text.toLowerCase().replace(/[,.?“„]/g, '');

test.each([
  ['Wir haben den Antrag ', 'gelesen.', 'gelesen', 'lesen'],
  ['Der Brief muss gestern ', 'geschrieben worden sein.', 'geschrieben', 'schreiben'],
  ['Ich hoffe, dass wir bald ', 'abstimmen können.', 'abstimmen', 'abstimmen'],
  ['Er behauptet, nichts ', 'gewusst zu haben.', 'gewusst', 'wissen'],
  ['Ich bitte Sie, den Vorschlag ', 'anzunehmen.', 'anzunehmen', 'annehmen'],
  ['Es gibt viel zu ', 'tun.', 'tun', 'tun'],
  ['Sie sagt, dass das wichtig ', 'ist.', 'ist', 'sein'],
  ['Das kann ', 'sein.', 'sein', 'sein'],
  ['Wir müssen dem gerecht ', 'werden.', 'werden', 'werden'],
  ['Sie hat das Rad ', 'reparieren lassen.', 'reparieren', 'reparieren'],
  ['Das ist alles, was ich ', 'brauche.', 'brauche', 'brauchen'],
  ['„Wer hat das Fenster ', 'geöffnet?“'.normalize('NFD'), 'geöffnet', 'öffnen'],
])('%s|%s ends in %s, also when spoken', (preverb, rest, form, lemma) => {
  expect(finalGermanVerb(preverb + rest, { label: 'form' })).toEqual({ verb: form, start: preverb.length });
  expect(finalGermanVerb(preverb + rest, { label: 'lemma' })?.verb).toBe(lemma);
  expect(finalGermanVerb(spoken(preverb + rest), { label: 'form' })?.verb).toBe(form);
});

test.each([
  'Wir stimmen dem Antrag zu.',
  'Das glaube ich nicht.',
  'Ich habe zwei Fragen.',
  'Wir sind bereit.',
  'Das ist die beste von allen.',
  'Wir sprechen über die hohen Kosten der Reformen.',
  'Das war im Jahr 2019.',
  '–',
])('%s has no final verb, also when spoken', (text) => {
  expect([finalGermanVerb(text, { label: 'form' }), finalGermanVerb(spoken(text), { label: 'form' })]).toEqual([
    undefined,
    undefined,
  ]);
});

test.each(
  Object.entries({
    ...{ vorgelegt: 'vorlegen', gehört: 'gehören', verändert: 'verändern', gehandelt: 'handeln', geleistet: 'leisten' },
    ...{ gelegen: 'liegen', belegen: 'belegen', übernimmt: 'übernehmen', vorangetrieben: 'vorantreiben', war: 'sein' },
    ...{
      zuzustimmen: 'zustimmen',
      zurückkehren: 'zurückkehren',
      sagte: 'sagen',
      gelingt: 'gelingen',
      gedacht: 'denken',
    },
  }),
)('the infinitive of %s is %s', (form, infinitive) => {
  expect(infinitiveOf(form)).toBe(infinitive);
});

test('finds the verbs of earlier clauses, but not a verb in second place', () => {
  const text = 'Ich glaube, dass wir das lesen müssen, weil es allen hilft und uns nichts kostet.';
  expect(earlierGermanVerbs(text, { label: 'form' }).map(({ verb }) => verb)).toEqual(['lesen', 'hilft']);
});

test('a line gives each of its sentences', async () => {
  const examples = await collect(
    readExamples([corpusOf(['Dr. Roth ist am 3. Mai gekommen. Wir warten noch.'])], { language: 'de' }),
  );
  expect(examples.map(({ verb }) => verb)).toEqual(['kommen', undefined]);
});

test('a tagger can rule a word out', async () => {
  const tagger = {
    predict: async (inputs) =>
      inputs.map(({ text }) => ({
        text,
        tokens: spacedWords(text).map((word) => ({ ...word, tag: word.key === 'kommen' ? 'VERB' : 'ADJ' })),
      })),
    dispose() {},
  };
  const corpora = [corpusOf(['Das ist verzwickt.', 'Er will kommen.'])];
  const lines = (options) => collect(extractVerbs.run({ corpora, options, loadDependency: async () => tagger } as any));
  expect(await lines({ language: 'de' })).toEqual(['Das ist \tverzwickt\tverzwickt.', 'Er will \tkommen\tkommen.']);
  expect(await lines({ language: 'de', tagger: true })).toEqual(['Das ist verzwickt.\t', 'Er will \tkommen\tkommen.']);
});

test('an unknown word reads as the head of its compound, or as its ending', () => {
  const counts = new Map(Object.entries({ einsatz: 9, der: 8, rettung: 1, haltung: 1, xylophon: 1 }));
  const tokens = chooseTokens(counts, { vocabularySize: 4, minCount: 2, endings: 1 });
  const lexicon = new Lexicon(tokens, new Vocabulary([]), { endings: 1 });
  const read = lexicon.encode(spacedWords('der auslandseinsatz zeitung kinder')).map((id) => tokens.key(id));
  expect(read).toEqual(['der', 'einsatz', '…ung', undefined]);
});

test('the quick way to cut simple text into words agrees with the general one', () => {
  const unit = fc.constantFrom(...'aZ9äß×÷„“– .-_');
  const property = fc.property(fc.string({ unit }), (text) => {
    expect(spacedWords(text)).toEqual(spacedWords(`${text} 猫`).slice(0, -1));
    expect(
      spacedWords(text)
        .map(({ key }) => key)
        .join(''),
    ).toBe(
      characters(text)
        .map(({ key }) => key)
        .join(''),
    );
  });
  fc.assert(property, { seed: 1 });
});

test('a soft hyphen or a ligature break does not part a word', () => {
  const words = spacedWords('Aus\u00adschuss, Auf\u200clage');
  expect(words.map(({ key }) => key)).toEqual(['Ausschuss', ',', 'Auflage']);
  expect(words[0]).toMatchObject({ text: 'Aus\u00adschuss', start: 0, end: 10 });
});
