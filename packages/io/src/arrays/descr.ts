// NumPy's names for the types of elements.
import { DTYPES, type DType } from "@opfuse/core";

/** First the code that NumPy writes, then the others that it reads. `l` and `L` are as on 64-bit Unix. */
export const CODES: Readonly<Record<DType, readonly string[]>> = {
  bool: ["b1", "?"],
  int8: ["i1", "b"],
  uint8: ["u1", "B"],
  int16: ["i2", "h"],
  uint16: ["u2", "H"],
  int32: ["i4", "i"],
  uint32: ["u4", "I"],
  int64: ["i8", "q", "l"],
  uint64: ["u8", "Q", "L"],
  float16: ["f2", "e"],
  // NumPy saves ml_dtypes' bfloat16 as two raw bytes. That package has no other type of this size.
  bfloat16: ["V2"],
  float32: ["f4", "f"],
  float64: ["f8", "d"],
};

/** The dtype of a descr without its byte order. NumPy takes a dtype's name there too. */
export const dtypeOfCode = (code: string): DType | undefined =>
  DTYPES.find((dtype) => dtype === code || CODES[dtype].includes(code));
