// What the records of a module refer to by number.
import type { GlobalValue, Module } from '../../../ir/module.ts';
import { AttributeWriter } from './attributes.ts';
import { ConstantWriter } from './constants.ts';
import { MetadataWriter } from './metadata.ts';
import { Numbering } from './numbering.ts';
import { TypeWriter } from './types.ts';

export class Tables {
  readonly globals: readonly GlobalValue[];
  readonly types = new TypeWriter();
  readonly attributes = new AttributeWriter(this.types);
  readonly constants: ConstantWriter;
  readonly metadata: MetadataWriter;
  readonly syncScopes = new Numbering(['singlethread', '']);
  /** Number 0 stands for none. */
  readonly sections = new Numbering(['']);

  constructor(module: Module) {
    this.globals = [...module.variables, ...module.functions, ...module.aliases];
    this.constants = new ConstantWriter(module, this.globals, this.types);
    this.metadata = new MetadataWriter(this.types, this.constants);
  }
}
