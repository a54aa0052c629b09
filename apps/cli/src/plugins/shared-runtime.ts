// A module hook. A plugin that was installed with its own copy of core would otherwise get tensors that its ops do
// not recognise, and throw an `InputError` that the host does not.

import type { ResolveHook } from 'node:module';

const SHARED = /^@foreword\/(core|text)(\/|$)/;

export const resolve: ResolveHook = (specifier, context, next) =>
  next(specifier, SHARED.test(specifier) ? { ...context, parentURL: import.meta.url } : context);
