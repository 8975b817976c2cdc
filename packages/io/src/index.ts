export type { FormatName, ReadOptions } from "./format.js";
export { readTensor, readTensors, type TensorFile } from "./read.js";
export { encodeTensors, type Tensors, writeTensors } from "./write.js";
