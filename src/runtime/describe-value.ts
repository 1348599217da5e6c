/** A JavaScript value, short enough for a message. */
export function describeValue(value: unknown): string {
  if (ArrayBuffer.isView(value)) return `${value.byteLength} bytes of ${value.constructor.name}`;
  if (Array.isArray(value)) {
    const isShort = value.length <= 16 && value.every((item) => typeof item !== 'object');
    return isShort ? `[${value.join(', ')}]` : `an array of ${value.length}`;
  }
  if (typeof value === 'string') return 'a string';
  return typeof value === 'object' && value !== null ? `{ ${Object.keys(value).join(', ')} }` : String(value);
}
