/** A JavaScript value, short enough for a message. */
export function describeValue(value: unknown): string {
  if (ArrayBuffer.isView(value)) return `${value.byteLength} bytes of ${value.constructor.name}`;
  if (Array.isArray(value)) {
    const isShort = value.length <= 16 && value.every((item) => typeof item !== 'object');
    return isShort ? `[${value.join(', ')}]` : `an array of ${value.length}`;
  }
  if (typeof value === 'string') return 'a string';
  if (typeof value !== 'object' || value === null) return String(value);
  const kind = value.constructor?.name ?? 'Object';
  return kind === 'Object' ? `{ ${Object.keys(value).join(', ')} }` : `an instance of ${kind}`;
}
