import { memoised } from '../../base/memo';
import type { Attachment } from '../case';

/** An image as a model is sent it. */
export interface ModelImage {
  path: string;
  mediaType: string;
  base64: string;
}

/** The API takes 5 MB of base64. */
const MOST_BYTES = 3.5 * 2 ** 20;
const SIGNATURES: [mediaType: string, RegExp][] = [
  ['image/png', /^\x89PNG[^]{8}IHDR/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8[79]a/],
  ['image/webp', /^RIFF[^]{4}WEBP/],
];

export const IMAGE_FILE = /\.(png|jpe?g|gif|webp)$/i;

/** Undefined for anything that the API would refuse. It goes by the bytes, since names lie. */
export function asImage(path: string, bytes: Buffer): ModelImage | undefined {
  const opening = bytes.toString('latin1', 0, 16);
  const mediaType = SIGNATURES.find(([, signature]) => signature.test(opening))?.[0];
  if (!mediaType || bytes.length > MOST_BYTES) return undefined;
  return { path, mediaType, base64: bytes.toString('base64') };
}

export const attachedImage = memoised(({ path, content, base64 }: Attachment) =>
  content === undefined && base64 ? asImage(path, Buffer.from(base64, 'base64')) : undefined,
);
