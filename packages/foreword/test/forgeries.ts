// Models that were altered and then sealed again, so that their hashes are right and only their plugin can object.

import { packModel } from '@foreword/core';

const ODD_VALUES = [undefined, null, -1, 0, 1e9, '', '../..', 'constructor', [], {}];

/** Copies of `json` with one value changed. Only the first item of a list is looked into. */
function* altered(json, path = '') {
  if (typeof json !== 'object' || json === null) return;
  for (const key of Object.keys(json).slice(0, Array.isArray(json) ? 1 : 30)) {
    const withValue = (value) => (Array.isArray(json) ? json.with(0, value) : { ...json, [key]: value });
    for (const odd of ODD_VALUES) yield [`${path}.${key} = ${JSON.stringify(odd)}`, withValue(odd)];
    if (Array.isArray(json[key])) yield [`${path}.${key} shortened`, withValue(json[key].slice(1))];
    for (const [what, value] of altered(json[key], `${path}.${key}`)) yield [what, withValue(value)];
  }
}

function* alteredFiles(name, bytes) {
  for (const share of [0, 0.5, 0.99]) yield [`${name} cut at ${share}`, bytes.subarray(0, share * bytes.length)];
  if (name.endsWith('.json')) {
    for (const [what, json] of altered(JSON.parse(Buffer.from(bytes).toString()), name))
      yield [what, Buffer.from(JSON.stringify(json))];
  } else {
    for (let at = 0; at < bytes.length; at += Math.ceil(bytes.length / 40))
      yield [`${name} changed at ${at}`, bytes.with(at, ~bytes[at])];
  }
}

function without(map, key) {
  return new Map([...map].filter(([own]) => own !== key));
}

/** Yields what was changed, and the model. */
export function* forgeries(model) {
  const { info, files, weights } = model;
  const withInfo = (change) => ({ ...model, info: { ...info, ...change } });
  for (const [what, settings] of altered(info.settings, 'settings')) yield [what, withInfo({ settings })];
  for (const languages of [[], ['../..'], ['a', 'b', 'c']]) yield [`languages ${languages}`, withInfo({ languages })];
  for (const [name, bytes] of files) {
    yield [`no ${name}`, { ...model, files: without(files, name) }];
    for (const [what, changed] of alteredFiles(name, bytes))
      yield [what, { ...model, files: new Map(files).set(name, changed) }];
  }
  for (const [name, { data }] of weights) {
    yield [`no ${name}`, { ...model, weights: without(weights, name) }];
    const reshaped = { shape: [1, 1, 1, data.length], data };
    yield [`${name} reshaped`, { ...model, weights: new Map(weights).set(name, reshaped) }];
  }
}

export async function sealed(model) {
  const files = await packModel(model);
  return { name: 'forged', read: async (file) => files.get(file) };
}
