// A helper thread of the CPU back end.
import { helper } from '../runtime/cpu/job.js';

const handle = helper();
addEventListener('message', ({ data }) => handle(data));
