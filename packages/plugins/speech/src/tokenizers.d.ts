// The package's own declarations import files without their extensions, which Node's resolution cannot follow.
declare module '@huggingface/tokenizers' {
  export class ByteLevelDecoder {
    constructor(config: { type: 'ByteLevel' });
    convert_tokens_to_string(tokens: string[]): string;
  }
}
