// The package has no types of its own.
declare module 'audio-type' {
  export default function audioType(head: Uint8Array): string | undefined;
  /** The length of the ID3 tag that the bytes begin with, or 0. */
  export function skipId3(head: Uint8Array): number;
}
