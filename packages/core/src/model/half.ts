// IEEE half precision, held as 16-bit integers. Node 20 has no Float16Array.

const LARGEST_HALF = 65504;
const SMALLEST_NORMAL_HALF = 2 ** -14;

let halfValues: Float32Array | undefined;

function valueOfHalf(bits: number): number {
  const exponent = (bits >> 10) & 0x1f;
  const fraction = (bits & 0x3ff) / 0x400;
  const special = fraction === 0 ? Number.POSITIVE_INFINITY : Number.NaN;
  const size = exponent === 0 ? fraction * SMALLEST_NORMAL_HALF : (1 + fraction) * 2 ** (exponent - 15);
  return (bits & 0x8000 ? -1 : 1) * (exponent === 0x1f ? special : size);
}

export function fromHalves(halves: Uint16Array): Float32Array {
  halfValues ??= Float32Array.from({ length: 2 ** 16 }, (_, bits) => valueOfHalf(bits));
  const values = new Float32Array(halves.length);
  for (let i = 0; i < halves.length; i++) values[i] = halfValues[halves[i]!]!;
  return values;
}

/** Rounds to the nearest, ties to even. Undefined if a value is too large for a half, or not a number. */
export function toHalves(values: Float32Array): Uint16Array | undefined {
  const bits = new Uint32Array(values.buffer, values.byteOffset, values.length);
  const halves = new Uint16Array(values.length);
  for (let i = 0; i < values.length; i++) {
    const size = Math.abs(values[i]!);
    if (!(size <= LARGEST_HALF)) return undefined;
    const rebiased = (bits[i]! & 0x7fffffff) - ((127 - 15) << 23);
    // Adding 2^52 to a double rounds it to a whole number, ties to even.
    const magnitude =
      size < SMALLEST_NORMAL_HALF
        ? size * 2 ** 24 + 2 ** 52 - 2 ** 52
        : (rebiased + 0xfff + ((rebiased >> 13) & 1)) >> 13;
    halves[i] = ((bits[i]! >>> 16) & 0x8000) | magnitude;
  }
  return halves;
}
