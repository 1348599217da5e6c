// Proves addresses in buffers aligned. A host promises only the alignment of a pointer's own type, so most proofs
// assume that some arguments are multiples of a number, and a specialization constant says which of them are.
import type { Address, Addresses } from '../../analysis/addresses.ts';
import { type Assumptions, bothOf, LowBits, trailingZeros, UNCONDITIONAL } from '../../analysis/low-bits.ts';
import { isAddressStep } from '../../ir/address.ts';
import type { Builder } from '../../ir/builder.ts';
import { Predicate } from '../../ir/opcode.ts';
import { scalarBits } from '../../ir/type.ts';
import type { Argument, Value } from '../../ir/value.ts';
import type { Kernel, ShaderModule } from '../shader-module.ts';
import { readSpecConstant } from './array-layout.ts';

/** The bits of the constant. */
const MAX_CONDITIONS = 32;
/** More would seldom hold. */
const MOST_ASSUMED_ZEROS = 4;

function mayAssume(kernel: Kernel, { id, type }: Argument, zeros: number): boolean {
  const kind = kernel.arguments[id]?.kind;
  const isNumber = kind === 'value' && type.kind === 'int' && scalarBits(type) >= 32;
  return zeros <= MOST_ASSUMED_ZEROS && (kind === 'buffer' || isNumber);
}

/** Follows pointers as well as integers. */
class AddressBits extends LowBits {
  private readonly addresses: Addresses;

  constructor(kernel: Kernel, addresses: Addresses) {
    super((argument, zeros) => mayAssume(kernel, argument, zeros));
    this.addresses = addresses;
  }

  override prove(value: Value, zeros: number): Assumptions | undefined {
    if (value.type.kind !== 'pointer') return super.prove(value, zeros);
    const stated = value.kind === 'argument' && value.attributes.get('align');
    if (typeof stated === 'number' && stated >= 2 ** zeros) return UNCONDITIONAL;
    const address = isAddressStep(value) ? this.addresses.of(value) : undefined;
    return address && address.line.base !== value ? this.proveAddress(address, zeros) : super.prove(value, zeros);
  }

  proveAddress({ line, offset }: Address, zeros: number): Assumptions | undefined {
    let proof = trailingZeros(offset) >= zeros ? this.prove(line.base, zeros) : undefined;
    for (const { value, scale } of line.terms) proof &&= bothOf(proof, this.prove(value, zeros - trailingZeros(scale)));
    return proof;
  }
}

export class Alignments {
  private readonly program: ShaderModule;
  private readonly kernel: Kernel;
  private readonly addresses: Addresses;

  constructor(program: ShaderModule, kernel: Kernel, addresses: Addresses) {
    this.program = program;
    this.kernel = kernel;
    this.addresses = addresses;
  }

  /** The bits of the constant that say that the address is a multiple of `bytes`; 0 if it always is. */
  conditionFor(address: Address, bytes: number): number | undefined {
    const { kernel } = this;
    const proof = new AddressBits(kernel, this.addresses).proveAddress(address, Math.log2(bytes));
    if (!proof || proof.size === 0) return proof && 0;
    const conditions = [...(kernel.multiples?.conditions ?? [])];
    let mask = 0;
    for (const [{ id: argument }, zeros] of proof) {
      const multiple = 2 ** zeros;
      const known = conditions.findIndex((each) => each.argument === argument && each.multiple === multiple);
      mask |= 1 << (known < 0 ? conditions.push({ argument, multiple }) - 1 : known);
    }
    if (conditions.length > MAX_CONDITIONS) return undefined;
    kernel.multiples = { specId: this.program.multiplesSpecId, conditions };
    return mask;
  }

  /** Whether those bits are set. The driver knows that when it compiles the kernel. */
  holds(builder: Builder, mask: number): Value {
    return builder.compare(
      Predicate.Eq,
      builder.and(readSpecConstant(builder, this.program.multiplesSpecId), mask),
      mask,
    );
  }
}
