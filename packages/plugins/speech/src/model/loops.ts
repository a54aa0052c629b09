// Whisper sometimes repeats a few tokens until it is stopped.

/** Fewer repeats than these, or fewer tokens in all, are taken for what was said. */
const LEAST_REPEATS = 3;
const LEAST_TOKENS = 24;

/** If the tokens end in a loop, how many of them there are up to the end of its first turn. */
export function beforeLoop(tokens: readonly number[]): number | undefined {
  const { length } = tokens;
  for (let period = 1; period * LEAST_REPEATS <= length; period++) {
    let start = length - period;
    while (start > 0 && tokens[start - 1] === tokens[start - 1 + period]) start--;
    if (length - start >= Math.max(LEAST_TOKENS, LEAST_REPEATS * period)) return start + period;
  }
  return undefined;
}
