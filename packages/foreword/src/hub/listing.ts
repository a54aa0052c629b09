// Asks the Hugging Face hub what a checkpoint holds.

import { HubApiError, listFiles, modelInfo } from '@huggingface/hub';
import { z } from 'zod';
import { type Connection, request } from './request.ts';

/** These become paths in the cache, so none may name another folder. */
const PLAIN_FILE = /^\w[\w.-]*$/;

/** `oid` is Git's hash of a small file. A large one is in LFS, under its SHA-256. */
const fileSchema = z.object({
  path: z.string().regex(PLAIN_FILE),
  size: z.int().min(0),
  oid: z.string(),
  lfs: z.object({ oid: z.string() }).optional(),
});
export const listingSchema = z.object({
  commit: z.string().regex(/^[0-9a-f]{40}$/),
  files: z.array(fileSchema),
  licence: z.string().optional().catch(undefined),
});
export type Listing = z.output<typeof listingSchema>;

export async function fetchListing(name: string, revision: string, connection: Connection): Promise<Listing> {
  const send = (url: string, init?: RequestInit) => request(connection, url, init);
  const hub = { hubUrl: connection.hubUrl, fetch: send as typeof fetch };
  const { sha, cardData } = await modelInfo({ ...hub, name, revision, additionalFields: ['sha', 'cardData'] });
  const files = [];
  for await (const entry of listFiles({ ...hub, repo: { type: 'model', name }, revision: sha })) {
    if (entry.type === 'file' && PLAIN_FILE.test(entry.path)) files.push(entry);
  }
  return listingSchema.parse({ commit: sha, files, licence: cardData?.license });
}

/** The hub was reached, and has no such model for this user. */
export function isRefusal(error: unknown): error is HubApiError {
  return error instanceof HubApiError && [401, 403, 404].includes(error.statusCode);
}

export function creditOf(id: string, commit: string): string {
  return `${id} on the Hugging Face hub, at commit ${commit}`;
}
