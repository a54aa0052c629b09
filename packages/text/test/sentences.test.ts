import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findVerbatim, splitSentences } from '../src/index.ts';

// A bar marks the end of a sentence.
test.each([
  ['fr', 'Il pleut.| Le bus est parti.| Nous marchons.'],
  ['fr', 'Le Dr. Roy et M. J.-P. Roux arrivent.| Voir p. 12, art. 3, etc. pour la suite.'],
  ['fr', '« Tu viens ? » demanda-t-elle.| « Non ! »| Il y en a.| Être là… ou pas…| Écoute.'],
  ['fr', 'Merci.| 🎈 On se voit jeudi à 8 h.| {name} viendra.'],
  ['en', 'Mr. Poe paid $3.50, e.g. Two coins, in the U.S. Senate.| So did I.| No.| See No. 5.'],
  ['en', 'See https://example.org/A.B?Q=1.| Write to A.B@example.org.| "Why?" she asked.| (It rained.)| 12 came.'],
  ['en', '1. Open the lid.| He was 12.| <b>Stop!</b>| Done'],
  ['de-CH', 'Am 3. Mai kommt z. B. Hr. Kurz bzw. Frau Lang.| Das war 1990.| „Gut.“| »Schön.«| Ende.'],
  ['es', 'La Sra. Gil llegó.| ¿Y tú?| ¡Yo también!'],
  ['hi', 'डॉ. राम आए।| वे के. पी. सिंह से मिले।|क्या तुम आओगे?| हाँ.| ठीक है॥'],
  ['ja', '母は「寒い。帰ろう」と言った。|雨だ。'],
  ['ru', 'Идёт дождь.| Мы дома.'],
])('splits %s: %s', (language, marked) => {
  const sentences = splitSentences(marked.replaceAll('|', ''), language);
  expect(sentences.map(({ text }) => text)).toEqual(marked.split('|').map((text) => text.trim()));
});

test('sentences hold all of a text but the space between them', () => {
  const part = fc.constantFrom('. ', '.', '! ', ' ', '\u00a0', 'Dr', 'Le', 'a', '»', '।', '。', '🎈', '3', 'www.a');
  fc.assert(
    fc.property(
      fc.array(part, { maxLength: 30 }),
      fc.constantFrom('fr', 'de', 'hi', 'ja', 'constructor'),
      (parts, language) => {
        const input = parts.join('');
        let from = 0;
        for (const { text, start, end } of splitSentences(input, language)) {
          expect([input.slice(from, start).trim(), input.slice(start, end)]).toEqual(['', text.trim() || null]);
          from = end;
        }
        expect(input.slice(from).trim()).toBe('');
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ['url', 'Voir https://example.org/a?b=1.', ['https://example.org/a?b=1']],
  ['url', '(www.example.org/a_(b)), « ftp://example.org/é »', ['www.example.org/a_(b)', 'ftp://example.org/é']],
  [
    'url',
    '[ici](https://example.org/{id}/2)! https://example.org/です。',
    ['https://example.org/{id}/2', 'https://example.org/です'],
  ],
  ['email', 'Écrire à zoé.roy+1@mail.example.org.', ['zoé.roy+1@mail.example.org']],
  [
    'placeholder',
    'Bonjour {name}, {0:n} {{ a.b }} {} {n, number}',
    ['{name}', '{0:n}', '{{ a.b }}', '{}', '{n, number}'],
  ],
  [
    'placeholder',
    '%s, %1$d %(who)s %.2f %@ %1 %HOME% $user',
    ['%s', '%1$d', '%(who)s', '%.2f', '%@', '%1', '%HOME%', '$user'],
  ],
  [
    'tag',
    'un <a href="https://example.org">lien</a><br/>&nbsp;a < b > c',
    ['<a href="https://example.org">', '</a>', '<br/>', '&nbsp;'],
  ],
  ['number', '3,5 kg, 1 200 000,50 € à 8:30 le 01/02/2024, १२.', ['3,5', '1 200 000,50', '8:30', '01/02/2024', '१२']],
  ['number', '20%de plus, 5 % sur $30 en 12 2020', ['20', '5', '30', '12', '2020']],
])('finds each %s in %s', (kind, input, texts) => {
  const found = findVerbatim(input).map((span) => [span.kind, span.text, input.slice(span.start, span.end)]);
  expect(found).toEqual(texts.map((text) => [kind, text, text]));
});

test.each(['a', 'a.', '{', '<a b=', '1 ', '. ', '%', 'a@', '»', 'Dr. '])(
  'gets through a very long line of %j',
  (unit) => {
    const input = unit.repeat(100_000);
    expect(splitSentences(input, 'fr', { anyCase: true }).at(-1).end).toBe(input.trimEnd().length);
  },
);
