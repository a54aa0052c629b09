// The user's own terms and translations. The entry is apart, so that holding them loads none of the layer.

export { Glossary } from './glossary.ts';
export { learning } from './learning.ts';
export { type Match, Memory, recalled, retagged } from './memory.ts';
export { type PhraseOptions, phrasePattern } from './phrase.ts';
