export { openGpu } from './adapter/open.ts';
