/** Bounds on what Volute accepts, well above real use. Past one, the input is refused by name. */
export const LIMITS = {
  /** Bytes in one input file. */
  inputBytes: 2 ** 30,
  /** Bytes of MLIR, which is read as one string. */
  mlirBytes: 2 ** 28,
  /** Bytes in a name, a number or a string of text input, other than an array's contents. */
  tokenBytes: 2 ** 26,
  /** Bytes of bitcode, whose positions are counted in bits. */
  bitcodeBytes: 2 ** 27,
  /** Scalars and operations in one constant, with shared parts counted at each use. */
  constantParts: 2 ** 24,
  /** Types in one type, with shared parts counted at each use and an array's element once. */
  typeParts: 2 ** 20,
  /** Scalars and aggregates in one value that is not in memory. */
  valueParts: 2 ** 16,
  /** Types, constants, attributes or regions inside one another. */
  nesting: 256,
  /** The SPIR-V specification's own bound on ids. */
  idBound: 4_194_303,
  integerBits: 2 ** 15,
  /** A number in a SPIR-V module that is only read, printed or checked. */
  literalBits: 2 ** 15,
  vectorLanes: 4096,
  /** Instructions that the functions of a module may grow to through inlining. */
  inlinedInstructions: 2_000_000,
  /** Instructions that lowering may add to a module: this many, and more for each byte of input. */
  addedInstructions: 1_000_000,
  addedInstructionsPerByte: 16,
  /** Program-scope variables of one Vulkan module. */
  programDataBytes: 2 ** 26,
} as const;
