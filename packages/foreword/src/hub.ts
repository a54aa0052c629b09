// The client of the Hugging Face hub, for Node and browsers. Each keeps the files in its own way.

export { HUB_URL, HubApiError } from '@huggingface/hub';
export { describeFailure, downloadFile } from './hub/download.ts';
export { parseHubId } from './hub/id.ts';
export { checkpointInBlobs } from './hub/in-blobs.ts';
export { creditOf, fetchListing, isRefusal, type Listing, listingSchema } from './hub/listing.ts';
export type { Connection } from './hub/request.ts';
