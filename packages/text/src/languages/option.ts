// The pair that `--language` names. It stands apart from the corpus readers, so that loading a model does not bring them.

import { readingsOfPair } from '../language.ts';
import { UnreadableInputError } from '../lines/decode.ts';

export function languagePair(language: string): [source: string, target: string] {
  const [pair, other] = readingsOfPair(language);
  if (!pair) throw new UnreadableInputError(`--language must be a pair, such as fr-en or en-pt-BR, not "${language}".`);
  if (!other) return pair;
  const ways = [pair, other].map((reading) => reading.map((tag) => tag.replaceAll('-', '_')).join('-'));
  throw new UnreadableInputError(`--language ${language} is ambiguous. Write ${ways.join(' or ')}.`);
}
