// Other people's programs against the server: LibreTranslate's own Python client, and an OpenAPI validator.

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { beforeAll, expect, test } from 'vitest';
import { trainToy } from './command.ts';
import { serve } from './server.ts';

let url;
beforeAll(async () => {
  await trainToy('pets', 'fr-en');
  ({ url } = await serve('pets --no-starters --token sesame'));
});

async function python(code) {
  const program = process.env.FOREWORD_PYTHON ?? 'python3';
  const env = { ...process.env, no_proxy: '127.0.0.1' };
  return JSON.parse((await promisify(execFile)(program, ['-c', `import json, sys\n${code}`, url], { env })).stdout);
}

test('libretranslatepy connects as it is', async () => {
  const answers = await python(`
from libretranslatepy import LibreTranslateAPI
client = LibreTranslateAPI(sys.argv[1], "sesame")
print(json.dumps([client.translate("é the", "fr", "en"), client.languages(), client.detect("Il pleut sur la ville.")]))`);
  expect(answers).toMatchObject(['cat', [{ code: 'fr', name: 'French' }, { code: 'en' }], [{ language: 'fr' }]]);
});

test('the OpenAPI description is valid, and the answers fit it', async () => {
  const checked = await python(`
from urllib.request import Request, urlopen
import jsonschema, requests
from openapi_spec_validator import validate

def call(path, body=None):
    if path == "/translate_file":
        return requests.post(sys.argv[1] + path, body, files={"file": ("a.txt", "the")}).json()
    headers = {"Authorization": "Bearer sesame", "Content-Type": "application/json"}
    return json.load(urlopen(Request(sys.argv[1] + path, body and json.dumps(body).encode(), headers)))

spec = call("/openapi.json")
validate(spec)
bodies = {
    "/v1/models/{model}/predict": {"inputs": ["the", {"text": "x" * 101}]},
    "/translate": {"q": ["the"], "source": "auto", "target": "en", "alternatives": 1},
    "/translate_file": {"source": "fr", "target": "en", "api_key": "sesame"},
    "/detect": {"q": "the"},
}
paths = [path for path in spec["paths"] if not path.endswith(("/stream", "/interpret", "/listen", "/metrics"))]
for path in paths:
    operation = spec["paths"][path]["post" if path in bodies else "get"]
    schema = operation["responses"]["200"]["content"]["application/json"]["schema"]
    jsonschema.validate(call(path.replace("{model}", "pets"), bodies.get(path)), schema)
print(len(paths))`);
  expect(checked).toBe(7);
});
