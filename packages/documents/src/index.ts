export { type GlossaryEntry, readGlossary } from './glossary.ts';
export { type MemoryUnit, readMemory } from './memory.ts';
