// One call of printf, from the arguments that the kernel has left at `Address.PrintfArguments`.
import { Address } from '../../back/emulator/machine.ts';
import { formatCall, type PrintfArgument } from '../format-call.ts';
import type { Heap } from './heap.ts';

/** The letter of each conversion, and each `*`: what takes an argument. */
const TAKERS = /%%|%([^a-gA-GiopsuxX]*)(.)/gs;

function stringAt({ bytes }: Heap, address: number): string {
  return address === 0 ? '(null)' : new TextDecoder().decode(bytes.subarray(address, bytes.indexOf(0, address)));
}

/** `types` is the label of the call's site. */
export function printedBytes(heap: Heap, formatAddress: number, types: string): Uint8Array {
  const { view } = heap;
  const format = stringAt(heap, formatAddress);
  const letters = [...format.matchAll(TAKERS)].flatMap(([, style, letter]) =>
    letter ? [...(style.match(/\*/g) ?? []), letter] : [],
  );
  let next: number = Address.PrintfArguments;
  const args = (types ? types.split(',') : []).map((type, position): PrintfArgument => {
    const [kind, bits, count] = type.split(' ');
    const lanes = Array.from({ length: Number(count) }, (_, lane) => {
      const at = next + 8 * lane;
      if (kind === 'f') return view.getFloat64(at, true);
      if (kind === 'p' && letters[position] === 's') return stringAt(heap, view.getUint32(at, true));
      return BigInt.asIntN(Number(bits), view.getBigInt64(at, true));
    });
    next += 8 * lanes.length;
    return { bits: Number(bits), lanes };
  });
  return formatCall(format, args);
}
