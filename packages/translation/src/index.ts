// The layer around every translator: sentences, case, numbers, placeholders, tags and checks.

export * from './checks/index.ts';
export { type Draft, distinct, nextWordEnd, wordsOf } from './draft.ts';
export {
  type Answer,
  type Engine,
  type Familiarity,
  type Force,
  type Hints,
  type Link,
  type Part,
  type Question,
  run,
  type Session,
  type Task,
  together,
} from './engine.ts';
export { Line } from './line.ts';
export { linksFromPairs } from './links.ts';
export { unbreakable, unsettled } from './live.ts';
export { BLOCK_ELEMENTS, CODE_ELEMENTS } from './markup/tags.ts';
export { layeredPredictor } from './predictor.ts';
export * from './resources/index.ts';
export type { LayerOptions } from './setting.ts';
export { CODE_STAND_INS } from './stages/disguise.ts';
export { capitalised, usualSpelling } from './stages/truecase.ts';
export { withTranslationLayer } from './wrap.ts';
