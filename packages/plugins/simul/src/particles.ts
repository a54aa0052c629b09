// German splits a verb such as `anrufen`, and says the part that fixes its meaning last: `Sie ruft ihre Mutter an`.

import { z } from 'zod';

export const PARTICLES_FILE = 'particles.json';

/** For a word, mostly a finite verb: the particles that may end its clause, with their probabilities, likeliest first. */
export type Particles = ReadonlyMap<string, readonly [particle: string, probability: number][]>;
export const particlesSchema = z.array(z.tuple([z.string(), z.array(z.tuple([z.string(), z.number().gt(0).max(1)]))]));

const PARTICLE =
  /^(?:ab|an|auf|aus|bei|durch|ein|fern|fest|fort|her|hin|los|mit|nach|statt|teil|um|vor|vorbei|weg|weiter|zu|zurück|zusammen)$/;
/** A particle is kept if it has followed the word so many times, and in such a share of its clauses. */
const LEAST = { count: 4, share: 0.15 };

/** Without its nouns, which have a capital. */
function lastClause(text: string): string[] {
  const words = text.match(/[\p{L}\p{M}]+|[,;:]/gu) ?? [];
  const clause = words.slice(words.findLastIndex((word) => /[,;:]/.test(word)) + 1);
  return clause.flatMap((word, at) => (at === 0 || /^\p{Ll}/u.test(word) ? word.toLowerCase() : []));
}

export async function learnParticles(sentences: AsyncIterable<string> | Iterable<string>): Promise<Particles> {
  const clauses = new Map<string, number>();
  const endings = new Map<string, Map<string, number>>();
  for await (const sentence of sentences) {
    const words = lastClause(sentence);
    const last = /(\p{L}+)\P{L}*$/u.exec(sentence)?.[1] ?? '';
    const particle = PARTICLE.test(last) ? words.pop() : undefined;
    for (const word of new Set(words)) {
      clauses.set(word, (clauses.get(word) ?? 0) + 1);
      if (!particle) continue;
      const own = endings.get(word) ?? new Map<string, number>();
      endings.set(word, own.set(particle, (own.get(particle) ?? 0) + 1));
    }
  }
  const rows = Array.from(endings, ([word, counts]) => {
    const shares = [...counts]
      .filter(([, count]) => count >= Math.max(LEAST.count, LEAST.share * clauses.get(word)!))
      .sort((a, b) => b[1] - a[1])
      .map(([particle, count]): [string, number] => [particle, Math.floor((100 * count) / clauses.get(word)!) / 100]);
    return [word, shares] as const;
  });
  return new Map(rows.filter(([, shares]) => shares.length > 0));
}

/** Those of the open clause's word that most expects one, unless one of them has just been heard. */
export function particlesAfter(text: string, particles: Particles): NonNullable<ReturnType<Particles['get']>> {
  const words = lastClause(text);
  const [expected = []] = words
    .map((word) => particles.get(word) ?? [])
    .sort((a, b) => (b[0]?.[1] ?? 0) - (a[0]?.[1] ?? 0));
  return expected.some(([particle]) => particle === words.at(-1)) ? [] : expected;
}
