// Shares allocations, of which a device may allow only 4,096. A slab is one allocation, cut into slots of one size.

export interface Lease<Block> {
  readonly block: Block;
  readonly offset: number;
  release(): void;
}

export interface BlockSource<Block> {
  /** Of every slot. */
  readonly alignment: number;
  create(bytes: number): Block;
  destroy(block: Block): void;
}

interface Slab<Block> {
  readonly block: Block;
  readonly slots: number;
  /** Offsets. */
  readonly free: number[];
}

interface SizeClass<Block> {
  readonly withRoom: Set<Slab<Block>>;
  /** Of all its slabs. */
  bytes: number;
}

const SMALLEST_SLAB = 256 << 10;
const LARGEST_SLAB = 64 << 20;
/** An empty slab stays if it is its class's last and no larger than this, so that each launch need not allocate. */
const KEPT_BYTES = 1 << 20;
/** A slot wastes up to one part in this many. */
const SIZES_PER_DOUBLING = 8;

export class Slabs<Block> {
  readonly #source: BlockSource<Block>;
  readonly #classes = new Map<number, SizeClass<Block>>();

  constructor(source: BlockSource<Block>) {
    this.#source = source;
  }

  lease(bytes: number): Lease<Block> {
    const slot = this.#slotBytes(bytes);
    const sizeClass = this.#classes.get(slot) ?? { withRoom: new Set(), bytes: 0 };
    const [slab = this.#addSlab(slot, sizeClass)] = sizeClass.withRoom;
    const offset = slab.free.pop() as number;
    if (slab.free.length === 0) sizeClass.withRoom.delete(slab);
    return { block: slab.block, offset, release: (): void => this.#release(slot, sizeClass, slab, offset) };
  }

  /** Requires that every lease has been released. */
  destroy(): void {
    for (const { withRoom } of this.#classes.values()) for (const { block } of withRoom) this.#source.destroy(block);
  }

  #slotBytes(bytes: number): number {
    const sharedStep = bytes > LARGEST_SLAB / 2 ? 0 : 2 ** Math.floor(Math.log2(bytes)) / SIZES_PER_DOUBLING;
    const step = Math.max(this.#source.alignment, sharedStep);
    return Math.max(1, Math.ceil(bytes / step)) * step;
  }

  /** Each doubles the class, so that few buffers waste little and many take few slabs. */
  #addSlab(slot: number, sizeClass: SizeClass<Block>): Slab<Block> {
    const slots = Math.max(1, Math.floor(Math.min(Math.max(sizeClass.bytes, SMALLEST_SLAB), LARGEST_SLAB) / slot));
    const free = Array.from({ length: slots }, (_, index) => (slots - 1 - index) * slot);
    const slab = { block: this.#source.create(slots * slot), slots, free };
    sizeClass.withRoom.add(slab);
    sizeClass.bytes += slots * slot;
    this.#classes.set(slot, sizeClass);
    return slab;
  }

  #release(slot: number, sizeClass: SizeClass<Block>, slab: Slab<Block>, offset: number): void {
    sizeClass.withRoom.add(slab);
    if (slab.free.push(offset) < slab.slots) return;
    const bytes = slab.slots * slot;
    if (sizeClass.withRoom.size === 1 && bytes <= KEPT_BYTES) return;
    sizeClass.withRoom.delete(slab);
    sizeClass.bytes -= bytes;
    if (sizeClass.bytes === 0) this.#classes.delete(slot);
    this.#source.destroy(slab.block);
  }
}
