// Work in the fragment of an address, which a browser sends to no server: JSON, deflated, in base64url.
import { type Work, workFrom } from '../work.ts';

/** A short link could unpack to gigabytes. */
const MOST_BYTES = 1 << 25;

export async function fragmentOf(work: Work): Promise<string> {
  const packed = new Blob([JSON.stringify(work)]).stream().pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return `#${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

/** Rejects if it is damaged. */
export async function workInFragment(fragment: string): Promise<Work> {
  const base64 = fragment.slice(1).replaceAll('-', '+').replaceAll('_', '/');
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  let left = MOST_BYTES;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      left -= chunk.length;
      if (left < 0) controller.error(new Error('too large'));
      else controller.enqueue(chunk);
    },
  });
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate')).pipeThrough(limit);
  return workFrom(await new Response(unpacked).json());
}
