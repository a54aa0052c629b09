// The text of cues with its tags, as it is cut into sentences and cues and joined again.

import { breakable, joinLines } from '../wrapping.ts';

/** HTML's few, WebVTT's own with its timestamps, and the `{\an8}` that SRT borrows. */
export const TAG = /(<\/?(?:[bcisuv]|font|lang|ruby|rt)(?:[ .][^<>]{0,200})?>|<\d[\d:.]{1,14}>|\{\\[^{}]{1,200}\})/gi;

export const nameOf = (tag: string) => /^<\/?([a-z]+)/i.exec(tag)?.[1]?.toLowerCase();
export const untagged = (text: string) => text.replace(TAG, '');

/** Closes the styles that are open where a piece ends, and opens them again in the next. */
export function balanced(pieces: readonly string[]): string[] {
  const open: string[] = [];
  return pieces.map((piece, i) => {
    const reopened = open.join('');
    for (const tag of piece.match(TAG) ?? []) {
      const at = open.findLastIndex((own) => nameOf(own) === nameOf(tag));
      if (tag.startsWith('</') && at >= 0) open.splice(at, 1);
      else if (!tag.startsWith('</') && nameOf(tag)) open.push(tag);
    }
    const closers = i < pieces.length - 1 ? open.map((tag) => `</${nameOf(tag)}>`).reverse() : [];
    return reopened + piece + closers.join('');
  });
}

/** The reverse: a style that ends one piece and starts the next goes on. */
export function joined(pieces: readonly string[]): string {
  return pieces.reduce((whole, piece) => {
    let [before, after] = [whole, piece];
    for (;;) {
      const opener = /^<[a-z][^<>]*>/i.exec(after)?.[0];
      const closer = opener && `</${nameOf(opener)}>`;
      if (
        !closer ||
        !before.endsWith(closer) ||
        before.match(TAG)!.findLast((tag) => tag[1] !== '/' && nameOf(tag) === nameOf(closer)) !== opener
      )
        break;
      [before, after] = [before.slice(0, -closer.length), after.slice(opener.length)];
    }
    return joinLines([before, after]);
  });
}

/** Cuts a text in the given proportions, rather after a comma or a stop. With too few words, there are fewer pieces. */
export function divided(text: string, shares: readonly number[]): string[] {
  // Each tag and entity is one character meanwhile, so that no cut falls inside one.
  const atoms: string[] = [];
  const bare = text.replace(new RegExp(`${TAG.source}|&#?\\w+;|\ufffc`, 'gi'), (atom) =>
    atoms.push(atom) ? '\ufffc' : '',
  );
  const words: string[] = [];
  for (const word of breakable(bare)) {
    if (words.length > 0 && !/[\p{L}\p{N}]/u.test(word)) words[words.length - 1] += word;
    else words.push(word);
  }
  const ends: number[] = [];
  for (const word of words) ends.push((ends.at(-1) ?? 0) + word.length);
  const [count, total] = [Math.min(shares.length, words.length), shares.reduce((sum, share) => sum + share, 0)];
  const cuts = [0];
  for (let piece = 1, share = shares[0]!; piece < count; share += shares[piece++]!) {
    const cost = (cut: number) =>
      Math.abs(ends[cut - 1]! - (bare.length * share) / total) -
      (/[,;:.!?、。，]\ufffc* *$/.test(words[cut - 1]!) ? bare.length / count / 3 : 0);
    let best = cuts.at(-1)! + 1;
    for (let cut = best; cut <= words.length - (count - piece); cut++) if (cost(cut) < cost(best)) best = cut;
    cuts.push(best);
  }
  atoms.reverse();
  return cuts.map((cut, i) =>
    words
      .slice(cut, cuts[i + 1])
      .join('')
      .trim()
      .replaceAll('\ufffc', () => atoms.pop()!),
  );
}
