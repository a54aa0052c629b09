// The user's terms and earlier translations, as a host hands them to a translator.

export interface Term {
  source: string;
  /** Its allowed forms. The source alone means that it is not translated. */
  targets: readonly string[];
}

/** `text === input.slice(start, end)`. */
export interface FoundTerm extends Term {
  text: string;
  start: number;
  end: number;
  isInflected: boolean;
}

export interface TermBase {
  /** It changes whenever the terms do. */
  readonly version: number;
  find(text: string, language: string): FoundTerm[];
}

type Pair = [source: string, target: string];

export interface TranslationMemory {
  /** It changes whenever the memory does. */
  readonly version: number;
  /** The latest pair with this source, whatever its tags and spaces. */
  exact(source: string): Pair | undefined;
  similar(source: string, count: number): Pair[];
  /** Its pairs that have this context, such as gettext's `msgctxt`. */
  inContext?(context: string): TranslationMemory | undefined;
}

export interface Resources {
  glossary?: TermBase;
  memory?: TranslationMemory;
}
