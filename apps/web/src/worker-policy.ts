// What the page's policies ask of a worker. It is imported first.

// Otherwise zod tries `eval`, which the content policy refuses and reports. Setting it so does not load zod.
Object.assign(globalThis, { __zod_globalConfig: { jitless: true } });

// The page's `<meta name="referrer">` does not bind a worker that has an address of its own.
const { fetch: send } = globalThis;
globalThis.fetch = (resource, init) => send(resource, { ...init, referrerPolicy: 'no-referrer' });
