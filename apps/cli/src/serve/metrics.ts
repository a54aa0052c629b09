// What the server counts and times, in Prometheus's format. No label holds anything that a client wrote.

import type { MiddlewareHandler } from 'hono';
import { matchedRoutes } from 'hono/route';
import type { OfferedModel } from '../catalogue.ts';
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from '../vendor/metrics.ts';
import type { Lane } from './lanes.ts';

/** Seconds, from a keystroke to a document. */
const BUCKETS = [0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300];
/** As nginx logs a request whose client has left. */
export const CLIENT_LEFT = 499;

const secondsSince = (time: number) => (performance.now() - time) / 1000;

export class Metrics {
  readonly registry = new Registry();
  readonly #requests = this.#histogram('http_request_duration_seconds', 'Time to answer', [
    'method',
    'route',
    'status',
  ]);
  readonly #updates = this.#histogram('stream_update_duration_seconds', "Time to answer a stream's update", [
    'model',
    'status',
  ]);
  readonly #waits = this.#histogram('queue_wait_seconds', 'Time until the first turn', ['model', 'lane']);
  readonly #inputs = this.#counter('inputs_total', 'Inputs of answered requests', ['model', 'outcome']);
  readonly #characters = this.#counter('input_characters_total', 'Characters of answered requests', ['model']);

  constructor() {
    collectDefaultMetrics({ register: this.registry });
  }

  /** A value that is read when the metrics are. A name that ends in `_total` is a counter's. */
  watch(name: string, help: string, read: () => number): void {
    const Kind = name.endsWith('_total') ? Counter : Gauge;
    const metric: Counter | Gauge = new Kind({
      ...this.#named(name, help, []),
      collect() {
        metric.reset();
        metric.inc(read());
      },
    });
  }

  readonly timeRequests: MiddlewareHandler = async (c, next) => {
    const startedAt = performance.now();
    await next();
    // The pattern, also of a request that a guard refused on its way there.
    const route = matchedRoutes(c).find(({ method }) => method !== 'ALL')?.path ?? '/*';
    this.#requests.observe({ method: c.req.method, route, status: c.res.status }, secondsSince(startedAt));
  };

  updated({ description }: OfferedModel, status: number, arrivedAt: number): void {
    this.#updates.observe({ model: description.name, status }, secondsSince(arrivedAt));
  }

  waited({ description }: OfferedModel, lane: Lane, arrivedAt: number): void {
    this.#waits.observe({ model: description.name, lane }, secondsSince(arrivedAt));
  }

  answered({ description }: OfferedModel, counts: { inputs: number; failed: number; characters: number }): void {
    const model = description.name;
    this.#inputs.inc({ model, outcome: 'done' }, counts.inputs - counts.failed);
    this.#inputs.inc({ model, outcome: 'failed' }, counts.failed);
    this.#characters.inc({ model }, counts.characters);
  }

  #named(name: string, help: string, labelNames: string[]) {
    return { name: `foreword_${name}`, help, labelNames, registers: [this.registry] };
  }

  #counter(name: string, help: string, labels: string[]): Counter {
    return new Counter(this.#named(name, help, labels));
  }

  #histogram(name: string, help: string, labels: string[]): Histogram {
    return new Histogram({ ...this.#named(name, help, labels), buckets: BUCKETS });
  }
}
