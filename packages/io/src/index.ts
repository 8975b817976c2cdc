export { writeBatches } from "./append.js";
export { type ArrowTable, fromArrow } from "./arrow/memory.js";
export type { FormatName, ReadOptions, ReadWarning } from "./options.js";
export { readTensor, readTensors, type TensorFile } from "./read.js";
export { readBatches, readTable } from "./table/read.js";
export type { Column, Columns, LabelColumn, Table } from "./table/table.js";
export { encodeTensors, type Tensors, writeTensors } from "./write.js";
