// Recordings as streams of samples. It needs no GPU, and runs in Node and in browsers.

export { type AudioBytes, RAW_RATE, type ReadAudioOptions, readAudio } from './read.ts';
export { atRate } from './resample.ts';
