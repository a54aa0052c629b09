// Times each tile of a contest, and holds it to the planned tile's result.
import { time } from '../features/client.ts';
import type { Contest, Entry } from './contests.ts';

const TOLERANCE = 1e-4;
const ROUNDS = 3;

/** Each round records `dispatches` at once, so that the wait for the GPU is a small part of it. */
export async function judge({ name, output, planned, others }: Contest, dispatches: number) {
  const { gpu } = output;
  function resultOf({ run }: Entry): Promise<Float32Array> {
    output.write(new Float32Array(output.size));
    run();
    return output.read();
  }
  async function timed({ tile, run }: Entry) {
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++) {
      const ms = await time(() => {
        for (let count = 0; count < dispatches; count++) run();
        return gpu.finish();
      });
      rounds.push(ms / dispatches);
    }
    return { tile, ms: Math.min(...rounds) };
  }

  const expected = await resultOf(planned);
  const margin = TOLERANCE * expected.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const today = await timed(planned);
  const [times, disagreed] = [[today], [] as Entry['tile'][]];
  for (const entry of others) {
    const agrees = (await resultOf(entry)).every((value, at) => Math.abs(value - expected[at]!) <= margin);
    if (agrees) times.push(await timed(entry));
    else disagreed.push(entry.tile);
  }
  const best = times.sort((a, b) => a.ms - b.ms)[0]!;
  return { contest: name, adapter: gpu.adapter.name, tried: others.length, planned: today, best, disagreed };
}
