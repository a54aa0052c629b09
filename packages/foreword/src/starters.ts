// The models that ship in this package's `models` folder.

/** A browser cannot list a folder, so the names are written out. */
export const starterNames: readonly string[] = [
  'verb-ja',
  'verb-de',
  'inmt-fr-en',
  'inmt-fr-en-ccg',
  'smt-es-en',
  'parser-ja',
  'tagger-de',
  'tagger-en',
  'tagger-es',
  'tagger-fr',
  'supertagger-en',
  'segmenter-de',
  'segmenter-ja',
  'simul-de-en',
  'simul-ja-en',
];
