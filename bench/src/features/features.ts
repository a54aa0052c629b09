// What is timed for each plugin.

export interface Feature {
  plugin: string;
  /** A starter model. */
  model: string;
  /** The source's, then any target's. */
  languages: string[];
  /** In the ordinary file. The large one has ten times as many. */
  lines: number;
  /** The stream follows a translator who types the reference, and not a speaker. */
  typed?: true;
  /** The source is given as a recogniser writes it, in lower case and without punctuation. */
  spoken?: true;
  /** The plugin learns from trees or tags, which the starter writes in this format. */
  labels?: string;
  /** Options of `train`. */
  training: Record<string, number>;
}

const ONE_PASS = { epochs: 1 };

export const FEATURES: Feature[] = [
  { plugin: 'verb', model: 'verb-ja', languages: ['ja'], lines: 100, training: ONE_PASS },
  { plugin: 'tagger', model: 'tagger-en', languages: ['en'], lines: 100, labels: 'conllu', training: ONE_PASS },
  { plugin: 'parser', model: 'parser-ja', languages: ['ja'], lines: 100, labels: 'knp', training: ONE_PASS },
  { plugin: 'inmt', model: 'inmt-fr-en', languages: ['fr', 'en'], lines: 20, typed: true, training: ONE_PASS },
  {
    plugin: 'smt',
    model: 'smt-es-en',
    languages: ['es', 'en'],
    lines: 100,
    typed: true,
    training: { tuningRounds: 1 },
  },
  { plugin: 'segmenter', model: 'segmenter-de', languages: ['de'], lines: 100, spoken: true, training: ONE_PASS },
  { plugin: 'simul', model: 'simul-de-en', languages: ['de', 'en'], lines: 20, training: {} },
];
