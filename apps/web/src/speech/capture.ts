// Runs on the audio thread, and hands the microphone's samples to the page ten times a second.

/** TypeScript has no types for a worklet's scope. */
declare const sampleRate: number;
declare const AudioWorkletProcessor: new () => { port: MessagePort };
declare function registerProcessor(name: string, processor: unknown): void;

const PIECE = sampleRate / 10;

registerProcessor(
  'capture',
  class extends AudioWorkletProcessor {
    #held: number[] = [];

    constructor() {
      super();
      // Any message asks for the rest.
      this.port.onmessage = () => this.#send(true);
    }

    process(inputs: Float32Array[][]): boolean {
      const samples = inputs[0]?.[0];
      if (samples) this.#held.push(...samples);
      if (this.#held.length >= PIECE) this.#send(false);
      return true;
    }

    #send(isLast: boolean): void {
      this.port.postMessage({ samples: Float32Array.from(this.#held.splice(0)), isLast });
    }
  },
);

export {};
