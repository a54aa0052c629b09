// A model in memory: what `train` returns, what a folder stores and what `load` receives.

/** Row-major values. A weight that was read from a folder stays in its stored type until `data` is first used. */
export interface Weight {
  shape: readonly number[];
  data: Float32Array;
}

export type Weights = Map<string, Weight>;

/**
 * Weights that are read or made one at a time, anew at every call. Entries that follow each other under one name are
 * the rows of one weight, so not even a weight need be in memory whole.
 */
export type WeightStream = () => AsyncIterable<readonly [name: string, rows: Weight]>;

/** How tensors of two or more dimensions are kept; `int8` has a scale a row. Others are always f32. */
export type WeightStorage = (typeof WEIGHT_STORAGES)[number];
export const WEIGHT_STORAGES = ['f32', 'f16', 'int8'] as const;

/** What another model may rely on however this one is retrained, such as `{ tagSet: 'upos' }`. */
export type Traits = Record<string, string | number | boolean>;

/** The part of `model.json` that a plugin writes. */
export interface ModelInfo {
  plugin: string;
  /** A versioned name, such as `verb-bigru.v1`. */
  architecture: string;
  /** Plain JSON, which the plugin checks when it loads the model. */
  settings: Record<string, unknown>;
  /** Source first: `['ja']`, `['fr', 'en']`. With `pairs`, it is the default pair or empty; a plugin gets the one chosen. */
  languages: string[];
  /** A translator for any of these sources into any of these targets. The host chooses a pair as it loads the model. */
  pairs?: { sources: string[]; targets: string[] };
  /** Such a model is used through `listen`, and `languages` are all that it knows. */
  input?: 'audio';
  storage: WeightStorage;
  description?: string;
  /** The licence and credit of the training data. */
  licence?: string;
  credit?: string;
  /** Measured on the stored weights: see `asStored`. */
  scores?: Record<string, number>;
  /** What this model needs of each starter model, by name. The first release gave a hash, which now needs nothing. */
  dependencies?: Record<string, Traits | string>;
}

/** Changes to a model that is already saved. */
export interface Amendment {
  settings?: ModelInfo['settings'];
  files?: Model['files'];
}

export interface Model {
  info: ModelInfo;
  weights: Weights;
  /** More weights, which are not in memory. Only importers, and plugins that declare `streamsWeights`, meet it. */
  weightStream?: WeightStream;
  /** Vocabularies and the like, by plain file name. */
  files: Map<string, Uint8Array>;
}
