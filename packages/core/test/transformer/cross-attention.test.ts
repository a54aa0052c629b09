// The decoder's cross-attention weights against Transformers'.
import { expect, test } from 'vitest';
import { InferenceTransformer } from '../../src/index.ts';
import { eachVariant, expectClose } from '../rowwise/harness.ts';
import { oracle, tinyModel } from './models.ts';

const sources = oracle.pairs.map(({ source }) => source);
const flat = (rows) => rows.flatMap((row) => [...row]);

eachVariant((devices) => {
  test.each(['marian', 't5'])('%s gives the oracle’s weights, for forced and for generated tokens', async (name) => {
    const { settings, weights } = tinyModel(name);
    const attentionLayers = [settings.decoderLayers - 1, 0, 0];
    const model = new InferenceTransformer(devices.gpu, settings, weights);
    const [decoder, fresh] = [model.encode(sources, attentionLayers), model.encode(sources, attentionLayers)];
    const forced = await decoder.attention(
      oracle.pairs.map(({ target }, sentence) => ({ sentence, tokens: target.slice(0, -1) })),
    );
    expect(forced.length).toBe(oracle.models[name].attention.length);
    for (const [pair, [last]] of forced.entries()) expectClose(flat(last), oracle.models[name].attention[pair]);

    const [[best]] = await decoder.search([{ sentence: 1, maxTokens: 6 }]);
    const request = [{ sentence: 1, tokens: best.tokens.slice(0, -1) }];
    const computed = decoder.computedTokens;
    const [[cached], [anew]] = [await decoder.attention(request), await fresh.attention(request)];
    expect(decoder.computedTokens).toBe(computed);
    for (const layer of [0, 1, 2]) expectClose(flat(cached[layer]), flat(anew[Math.min(layer, 1)]));

    for (const held of [decoder, fresh, model]) held.dispose();
    expect(devices.gpu.liveBytes).toBe(0);
  });
});
