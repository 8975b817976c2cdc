// Compiled against the built declarations, as a user's code would be, and never run.
import {
  add,
  argmax,
  cast,
  createExecutor,
  cummax,
  cumsum,
  type DType,
  defineOp,
  equal,
  evaluate,
  exp,
  formula,
  fromBytes,
  type HostTensor,
  type Item,
  lt,
  mul,
  type Nested,
  OpfuseError,
  type ResidentTensor,
  type Scalar,
  type Tensor,
  tensor,
  where,
  xlogy,
} from "opfuse";

type Same<A, B> = [A, B] extends [B, A] ? (0 extends 1 & A ? false : true) : false;
/** `typeOf(value).is<T>(true)` compiles only if the value has exactly that type. */
declare function typeOf<Actual>(value: Actual): { is<Expected>(proof: Same<Actual, Expected>): void };

const a = tensor([
  [0, 1],
  [3, 2],
]);
const q = tensor(new Float32Array([1, 2, 4, 8]), { shape: [2, 2] });
const { values, indices } = cummax(mul(exp(a), xlogy(2, q)), -1);
const executor = await createExecutor({ backend: "cpu", cpu: { threads: 4 } });
const out = await executor.evaluate({ values, indices, same: equal(values, a) });
typeOf(out.values.data).is<Float32Array>(true);
typeOf(out.indices.data).is<Int32Array>(true);
typeOf(out.same.item()).is<boolean>(true);

const [longs, bytes, halves] = [tensor([1n]), tensor(new Uint8Array(1)), tensor(1, { dtype: "float16" })];
typeOf(longs.item()).is<bigint>(true);
typeOf(halves.data).is<Uint16Array>(true);
typeOf(fromBytes(new ArrayBuffer(8), { dtype: "float64", shape: [] })).is<HostTensor<"float64">>(true);
typeOf(mul(bytes, cast(bytes, "int8"))).is<Tensor<"int16">>(true);
typeOf(mul(halves, 2)).is<Tensor<"float16">>(true);
typeOf(add(bytes, 2)).is<Tensor<"uint8" | "float32">>(true);
typeOf(exp(longs)).is<Tensor<"float32">>(true);
typeOf(where(lt(a, 1), halves, 0)).is<Tensor<"float16">>(true);
typeOf(cumsum(bytes, 0)).is<Tensor<"int64">>(true);
typeOf(cummax(a, 0, { indexDtype: "int64" }).indices).is<Tensor<"int64">>(true);
typeOf<Tensor["dtype"]>(a.dtype).is<DType>(true);

const [position, { nested }] = await evaluate([argmax(a), { nested: longs }]);
typeOf(position).is<HostTensor<"int32">>(true);
typeOf(nested).is<HostTensor<"int64">>(true);

using resident = await executor.evaluate(a, { resident: true });
typeOf(resident).is<ResidentTensor<"float32">>(true);
typeOf((await resident.read()).data).is<Float32Array>(true);

const scale = executor.compile((x: Tensor<"float32">, factor: Scalar) => ({ scaled: mul(x, factor) }));
typeOf((await scale(resident, 2)).scaled).is<HostTensor<"float32">>(true);
typeOf((await scale.run([a, 2], { resident: true })).scaled).is<ResidentTensor<"float32">>(true);

const square = defineOp({ name: "square", operands: ["x"], promotion: "float", body: (x) => mul(x, x) });
typeOf(square(bytes)).is<Tensor<"float32">>(true);

typeOf(a.toArray(2)).is<number[][]>(true);
typeOf(longs.toArray(1)).is<bigint[]>(true);
typeOf(out.same.toArray(0)).is<boolean>(true);
export const rows: number[][] = a.toArray();
// @ts-expect-error: float32 elements are numbers
export const flags: boolean[] = a.toArray();
// With no rank and no annotation, any nesting remains possible.
const anyRank = a.toArray();
typeOf(anyRank).is<Nested<number>>(true);
typeOf(a.toArray() as number[]).is<number[]>(true);
typeOf(tensor(a.toArray())).is<HostTensor<"float32">>(true);
typeOf<ReturnType<typeof a.toArray>>(anyRank).is<Nested<number>>(true);
export const widened: HostTensor[] = [a, longs];
export const ofEither = (x: typeof a | typeof longs): Nested<number | bigint> => x.toArray();
export const ofGeneric = <D extends DType>(x: HostTensor<D>): [HostTensor, Nested<Item<D>>] => [
  x,
  x.toArray(),
];
export const asStructure: { toArray(): Nested<number> } = a;
export const unknownRank = (x: HostTensor): Nested<Item> => x.toArray(x.shape.length);
try {
  a.item();
} catch (error) {
  if (error instanceof OpfuseError) typeOf(error).is<OpfuseError>(true);
}

const doubles = cast(a, "float64");
typeOf(doubles.pipe(exp).pipe(mul, 2).pipe(cumsum, 0)).is<Tensor<"float64">>(true);
typeOf(bytes.pipe(add, 2)).is<Tensor<"uint8" | "float32">>(true);
typeOf(bytes.pipe(square).pipe(cast, "int8")).is<Tensor<"int8">>(true);
typeOf(doubles.pipe(cummax, 0).values).is<Tensor<"float64">>(true);
typeOf(doubles.pipe(cummax, 0, { indexDtype: "int64" }).indices).is<Tensor<"int64">>(true);
typeOf(longs.pipe((x, times) => x.data.length * times, 2)).is<number>(true);
typeOf(longs.pipe(<D extends DType>(x: Tensor<D>) => x)).is<Tensor<"int64">>(true);
export const ofAnyDType = <D extends DType>(x: Tensor<D>): Tensor => x.pipe(exp).pipe(cummax, 0).values;
// @ts-expect-error: cumsum needs a dim
a.pipe(cumsum);
// @ts-expect-error: no such precision
a.pipe(exp, { precision: "best" });

await executor.evaluate(formula("cummax(a, 0)", { a }));
const [low] = await evaluate(formula<[Tensor, Tensor]>("[amin(a), amax(a)]", { a }));
typeOf(low).is<HostTensor>(true);

// @ts-expect-error: a lazy tensor has no data
values.data;
// @ts-expect-error: a tree holds only tensors
await executor.evaluate({ values, count: 1 });
// @ts-expect-error: out must have the result's own array type
await executor.evaluate(values, { out: new Float64Array(4) });
// @ts-expect-error: no such precision
exp(a, { precision: "best" });
// @ts-expect-error: no such backend
await createExecutor({ backend: "cuda" });
// @ts-expect-error: the traced function takes float32
await scale(longs, 2);
