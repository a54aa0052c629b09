// A third party's recogniser with known answers, for the hosts' tests. Each quarter second of sound is the next word.

const WORDS = ['Ich', ' habe', ' drei', ' Hunde.'];

async function* listen(audio, { live, language = 'de' } = {}) {
  let [time, sounding, words] = [0, 0, []];
  function result(final) {
    const text = words.map((word) => word.text).join('');
    const all = final ? words : [...words, { text: ' äh', start: time, end: time }];
    const [start, end] = [all[0].start, all.at(-1).end];
    return { text: final ? text : `${text} äh`, final, settled: text.length, start, end, language, words: all };
  }
  for await (const { samples, sampleRate } of audio) {
    for (let at = 0; at < samples.length; at++) {
      time += 1 / sampleRate;
      if (Math.abs(samples[at]) > 1e-3) sounding++;
      if (sounding < sampleRate / 4) continue;
      sounding = 0;
      words = [...words, { text: WORDS[words.length], start: Math.max(0, time - 0.25), end: time }];
      const final = words.length === WORDS.length;
      if (final || live) yield result(final);
      if (final) words = [];
    }
  }
  if (words.length > 0) yield result(true);
}

export default {
  name: 'ears',
  apiVersion: 1,
  description: 'Hears one sentence, again and again',
  load: async () => ({ listen, predict: async () => [], stream: () => ({ dispose() {} }), dispose() {} }),
};

export const EARS = {
  info: {
    plugin: 'ears',
    architecture: 'ears.v1',
    settings: {},
    languages: ['de', 'ja'],
    input: 'audio',
    storage: 'f32',
  },
  weights: new Map(),
  files: new Map(),
};

/** Two seconds of silence, and then so many of sound. */
export const hum = (seconds, rate = 16_000) =>
  Float32Array.from({ length: (2 + seconds) * rate }, (_, at) => (at < 2 * rate ? 0 : 0.3 * Math.sin(at / 9)));
