/** A JavaScript caller may pass an ArrayBuffer, words or a whole result, which would be misread. */
export function requireBytes(input: Uint8Array): Uint8Array {
  // Not `instanceof`, which fails for an array from another realm, as under Jest.
  const kind = Object.prototype.toString.call(input).slice('[object '.length, -1);
  if (kind !== 'Uint8Array') throw new TypeError(`expected bytes in a Uint8Array, got ${kind}`);
  return input;
}
