// The server's OpenAPI 3.1 description.

import { z } from 'zod';
import { version } from '../version.ts';
import * as schemas from './schemas.ts';

const JSON_TYPE = ['application/json'];
const JSON_OR_FORM = [...JSON_TYPE, 'application/x-www-form-urlencoded', 'multipart/form-data'];

const REFUSALS = {
  400: 'The request is not valid',
  401: 'The token is missing or wrong',
  403: 'The origin or the Host name is not allowed',
  404: 'There is no such model',
  413: 'The request is too large',
  429: 'The queue is full, or too many streams are open',
  503: 'The server is stopping, or its GPU failed',
};

function jsonSchema(schema: z.ZodType) {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io: 'input' });
  return rest;
}

function content(schema: z.ZodType, types = JSON_TYPE) {
  return Object.fromEntries(types.map((type) => [type, { schema: jsonSchema(schema) }]));
}

function refusals() {
  return Object.fromEntries(
    Object.entries(REFUSALS).map(([status, description]) => [
      status,
      { description, content: content(schemas.errorResponse) },
    ]),
  );
}

function get(operationId: string, summary: string, response: z.ZodType) {
  return {
    operationId,
    summary,
    responses: { 200: { description: 'Done', content: content(response) }, ...refusals() },
  };
}

function post(operationId: string, summary: string, request: z.ZodType, response: z.ZodType, types?: string[]) {
  return { ...get(operationId, summary, response), requestBody: { required: true, content: content(request, types) } };
}

function queryOf(query: z.ZodObject) {
  return Object.entries(z.toJSONSchema(query).properties ?? {}).map(([name, schema]) => ({
    name,
    in: 'query',
    schema,
  }));
}

export function describeApi(modelNames: string[], needsToken: boolean) {
  const parameters = [
    { name: 'model', in: 'path', required: true, schema: { type: 'string', enum: modelNames } },
    {
      name: 'language',
      in: 'query',
      description: 'The pair, such as en-fr, if the model has several',
      schema: { type: 'string' },
    },
  ];
  const { predictRequest, predictResponse, translateRequest, translateResponse, detectRequest, detectResponse } =
    schemas;
  return {
    openapi: '3.1.0',
    info: { title: 'Foreword', version, description: 'Predicts what a sentence will say before it is finished.' },
    security: needsToken ? [{ bearer: [] }, { apiKey: [] }] : [],
    components: {
      securitySchemes: {
        bearer: { type: 'http', scheme: 'bearer' },
        apiKey: { type: 'apiKey', in: 'query', name: 'api_key' },
      },
      schemas: { StreamUpdate: jsonSchema(schemas.streamUpdate), StreamAddition: jsonSchema(schemas.streamAddition) },
    },
    paths: {
      '/v1/models': { get: get('listModels', 'List the models', schemas.modelsResponse) },
      '/v1/models/{model}/predict': {
        parameters,
        post: post('predict', 'One result or error for each input, in order', predictRequest, predictResponse),
      },
      '/v1/models/{model}/stream': {
        parameters,
        get: {
          operationId: 'stream',
          summary: 'Open a WebSocket',
          description: 'Send a StreamUpdate as each message. Each gets its result or error, with its id, in order.',
          responses: { 101: { description: 'The WebSocket is open' }, ...refusals() },
        },
      },
      '/v1/models/{model}/interpret': {
        parameters: [...parameters, ...queryOf(schemas.interpretQuery)],
        get: {
          operationId: 'interpret',
          summary: 'Open a WebSocket for live captions',
          description:
            "Send a speech recogniser's result as each message. Each gets its captions and cues, in order. With `speech`, send audio as to listen.",
          responses: { 101: { description: 'The WebSocket is open' }, ...refusals() },
        },
      },
      '/v1/models/{model}/listen': {
        parameters: [parameters[0], ...queryOf(schemas.listenQuery)],
        get: {
          operationId: 'listen',
          summary: 'Open a WebSocket that recognises speech',
          description: 'Send 16-bit mono samples or WAV as binary messages, and {"eof": true} after the last.',
          responses: { 101: { description: 'The WebSocket is open' }, ...refusals() },
        },
      },
      '/translate': {
        post: post('translate', 'Translate, as LibreTranslate does', translateRequest, translateResponse, JSON_OR_FORM),
      },
      '/translate_file': {
        post: post(
          'translateFile',
          'Translate a document',
          schemas.translateFileRequest,
          schemas.translateFileResponse,
          ['multipart/form-data'],
        ),
      },
      '/detect': { post: post('detect', 'Guess the languages of texts', detectRequest, detectResponse, JSON_OR_FORM) },
      '/languages': { get: { ...get('listLanguages', 'List the languages', schemas.languagesResponse), security: [] } },
      '/metrics': {
        get: {
          operationId: 'metrics',
          summary: "Counts and timings, in Prometheus's format",
          responses: { 200: { description: 'Done', content: content(z.string(), ['text/plain']) }, ...refusals() },
        },
      },
      '/health': { get: { ...get('health', 'See that the server is up', schemas.healthResponse), security: [] } },
    },
  };
}
