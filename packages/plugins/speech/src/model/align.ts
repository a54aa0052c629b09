// Finds when each token was said, by dynamic time warping over the decoder's cross-attention.

/**
 * `weights` has, for each token, what the step that predicts it gave to each row of the audio.
 * Gives the row at which each token starts.
 */
export function startRows(weights: readonly Float32Array[], rows: number): number[] {
  const tokens = weights.length;
  // A row that draws every token's attention says nothing, so each row's weights are standardised over the tokens.
  const gainsAt = (row: number) => {
    const column = weights.map((own) => own[row]!);
    const mean = column.reduce((sum, weight) => sum + weight) / tokens;
    const deviation = Math.sqrt(column.reduce((sum, weight) => sum + (weight - mean) ** 2, 0) / tokens);
    return column.map((weight) => (weight - mean) / (deviation || 1));
  };
  /** For each row and token, whether the best path came from the token before. One row may hold several tokens. */
  const entered = new Uint8Array(rows * tokens);
  const best = new Float64Array(tokens).fill(Number.NEGATIVE_INFINITY).fill(0, 0, 1);
  for (let row = 0; row < rows; row++) {
    for (let token = 1; token < tokens; token++) {
      if (best[token - 1]! <= best[token]!) continue;
      best[token] = best[token - 1]!;
      entered[row * tokens + token] = 1;
    }
    for (const [token, gain] of gainsAt(row).entries()) best[token]! += gain;
  }
  const starts = new Array<number>(tokens).fill(0);
  for (let row = rows - 1, token = tokens - 1; row >= 0 && token > 0; row--) {
    while (token > 0 && entered[row * tokens + token]) starts[token--] = row;
  }
  return starts;
}
