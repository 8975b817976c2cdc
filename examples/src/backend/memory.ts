import type { Operand, Value } from "opfuse";

const ARRAYS = { float32: Float32Array, float64: Float64Array, int32: Int32Array, bool: Uint8Array };

export const canStore = ({ dtype }: Value): boolean => dtype in ARRAYS;

/** A value's elements, by row-major index. Storing one rounds it to the dtype. */
export interface Elements {
  get(index: number): number;
  set(index: number, element: number): void;
}

export function elementsOf({ value, strides, offset }: Operand, buffer: ArrayBuffer): Elements {
  const array = new ARRAYS[value.dtype as keyof typeof ARRAYS](buffer);
  const addressOf = (index: number): number => {
    let address = offset;
    let rest = index;
    for (let dim = strides.length - 1; dim >= 0; dim--) {
      address += (rest % value.shape[dim]) * strides[dim];
      rest = Math.floor(rest / value.shape[dim]);
    }
    return address;
  };
  return {
    get: (index) => array[addressOf(index)],
    set(index, element) {
      array[addressOf(index)] = element;
    },
  };
}

const bytesOf = (view: ArrayBufferView): Uint8Array =>
  new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

export const copy = (target: ArrayBufferView, source: ArrayBufferView): void =>
  bytesOf(target).set(bytesOf(source));
