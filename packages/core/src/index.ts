// The public entry of core. It runs in Node and in browsers.
export * from './errors.ts';
export * from './model/model.ts';
export * from './plugin/contract.ts';
export * from './plugin/result.ts';
