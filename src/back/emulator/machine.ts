// The machine that compiled kernels run on: where things lie in WebAssembly's memory, what a pointer is, and what a
// work-item can wait for. The back end and the runtime both follow this file.

/** Addresses that are the same for every launch. Nothing lies near null. */
export enum Address {
  /** Three 64-bit numbers each. */
  GlobalSize = 0x10000,
  GlobalOffset = GlobalSize + 24,
  EnqueuedSize = GlobalOffset + 24,
  GroupCount = EnqueuedSize + 24,
  GroupId = GroupCount + 24,
  GroupSize = GroupId + 24,
  /** The global id of the group's first work-item. */
  GroupStart = GroupSize + 24,
  /** 64 bits. */
  StepsLeft = GroupStart + 24,
  /** The value that is about to be stored, 64 bits. */
  Stored = StepsLeft + 8,
  /** An access that is refused goes here instead. */
  Refused = Stored + 8,
  /** The shadow of all memory outside the group's area: stores go to the first, and loads to the second. */
  ShadowSink = Refused + 16,
  ShadowOfDefined = ShadowSink + 8,
  /** The rest are 32 bits each. */
  Dimensions = ShadowOfDefined + 8,
  SubGroupSize = Dimensions + 4,
  /** The address of the running work-item's record. */
  Item = SubGroupSize + 4,
  /** The group's area holds its records and its local memory. With checks, a shadow of the same size follows it. */
  AreaStart = Item + 4,
  AreaSize = AreaStart + 4,
  RecordsSize = AreaSize + 4,
  /** Eight bytes for each lane of each argument. */
  PrintfArguments = 0x11000,
  Arguments = 0x20000,
  /** A pointer for each variable. That of a private one is relative to the record. */
  Variables = 0x30000,
  Heap = 0x100000,
}

/** Offsets in a work-item's record. Values that outlive a wait, and then private variables, follow these. */
export enum Item {
  /** The wait that it has reached, or `OUTSIDE`. */
  Wait = 0,
  Index = 4,
  LocalId = 8,
  Lane = 20,
  SubGroup = 24,
  SubGroupSize = 28,
  /** What it gives to a collective operation, and what it gets: 64 bits each. */
  Offer = 32,
  Result = 40,
  /** Four 32-bit channels on their way to or from an image. */
  Texel = Offer,
  /** A shuffle's source, a cluster's size, or a barrier's memory semantics. */
  Choice = 48,
  Mask = 52,
  StackUsed = 56,
  Polls = 60,
  Header = 64,
}

/** A ballot has that many bits. */
export const LARGEST_SUB_GROUP = 128;

/** Waits are numbered from 1. This stands for the start of the kernel, and for its end. */
export const OUTSIDE = 0;

// A pointer is 64 bits, of which the low 32 are its address. With checks, its high word also says which variable or
// argument it came from: ten bits that mark it as such, a tag, and six bits for how far arithmetic has taken it.
export const TAGGED = 0x5a400000;
export const TAG_BITS = 16;
export const EXCESS_BITS = 6;

/** Who must reach a wait before it ends. */
export enum Gathering {
  WorkGroup,
  SubGroup,
  /** The lanes of its mask, at this wait or one of the same kind. */
  Masked,
  /** Whichever lanes get there together. */
  Active,
  /** The same, at the top of a loop: lanes that start a round wait for those still in the round before. */
  NextRound,
  /** Nobody: it lets others run, since it may be polling for them. */
  Nobody,
}

/** What happens when a wait ends. */
export enum Action {
  None,
  OrderMemory,
  Shuffle,
  Match,
  // The rest combine the offers.
  First,
  Add,
  Mul,
  SMin,
  SMax,
  UMin,
  UMax,
  And,
  Or,
  Xor,
  FAdd,
  FMul,
  FMin,
  FMax,
}

export enum AtomicEffect {
  /** Not for an update whose result is dropped. */
  Reads = 1,
  Writes = 2,
}

export enum Fault {
  Trap,
  Assertion,
  Unreachable,
  StackOverflow,
  DivisionByZero,
  StepLimit,
}

/** What an uninitialized value decides. */
export enum Use {
  Branch,
  Address,
  Store,
}

export enum TexelKind {
  Float,
  Signed,
  Unsigned,
}

export enum ImageProperty {
  Width,
  Height,
  Depth,
  Layers,
  Order,
  Format,
}

/**
 * The functions that compiled code imports. Each gets the number of its call's site first, and a pointer as its high
 * and its low word. Those for accesses give the address to use.
 */
export interface Host {
  load(site: number, high: number, low: number, size: number, align: number, isVolatile: number): number;
  store(site: number, high: number, low: number, size: number, align: number, isVolatile: number): number;
  atomic(site: number, high: number, low: number, size: number, effect: number, scope: number, order: number): number;
  /** The index is outside the array of that length, which is a part of a variable or a buffer. */
  subscript(site: number, high: number, low: number, index: number, length: number): void;
  fence(site: number, scope: number, semantics: number): void;
  fault(site: number, fault: Fault): void;
  /** The origin is the offset in the area that it was loaded from, or the complement of the site that declares its variable. */
  uninitialized(site: number, use: Use, origin: number): void;
  printf(site: number, high: number, low: number): void;
  /** An image is its argument's index, and a sampler its flags. */
  sample(site: number, image: number, kind: TexelKind, sampler: number, x: number, y: number, z: number): void;
  /** The sampler is 0 if there is none. */
  fetch(site: number, image: number, kind: TexelKind, sampler: number, x: number, y: number, z: number): void;
  write(site: number, image: number, kind: TexelKind, x: number, y: number, z: number): void;
  query(site: number, image: number, property: ImageProperty): number;
  /** Nanoseconds. */
  clock(site: number): number;
  exp2(site: number, x: number): number;
  log2(site: number, x: number): number;
  sin(site: number, x: number): number;
  cos(site: number, x: number): number;
  tan(site: number, x: number): number;
}

/**
 * A kernel's export: runs the work-items whose records lie from `first` to before `end`, each from the same wait to its
 * next. Gives that next wait if it is the same for all, and else -1.
 */
export type Sweep = (first: number, end: number, stride: number, from: number) => number;
