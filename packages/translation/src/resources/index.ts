// The user's own terms and translations. The entry is apart, so that holding them loads none of the layer.

export { Glossary } from './glossary.ts';
export { learning } from './learning.ts';
export { Memory, recalled } from './memory.ts';
