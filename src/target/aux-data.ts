// `NonSemantic.AuxData`, in which the Khronos translator carries the attributes and metadata of globals.

export const AUX_DATA_SET = 'NonSemantic.AuxData';

/** Each takes the global and a name, and then an attribute's value or the metadata's operands. */
export enum AuxData {
  FunctionMetadata,
  FunctionAttribute,
  VariableMetadata,
  VariableAttribute,
}
