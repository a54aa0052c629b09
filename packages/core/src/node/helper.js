// A helper thread of the CPU back end.
import { parentPort } from 'node:worker_threads';
import { helper } from '../runtime/cpu/job.js';

parentPort?.on('message', helper());
