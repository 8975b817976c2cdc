// A project can end up with two copies of this package, and the objects of one are strangers to the other.

export const OTHER_COPY = "from a second copy of @opfuse/core";

export const KEEP_ONE_COPY =
  '"npm ls @opfuse/core" lists the copies. Give opfuse and the @opfuse packages versions that share one, and run "npm dedupe"';

/** The prototypes of this copy's tensors and scalars. */
const own: object[] = [];

export const markAsOwn = (prototype: object): unknown => own.push(prototype);

/** A tensor or a scalar of another copy, told by its looks, since that copy may be of any version. */
export function isForeign(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (own.some((prototype) => Object.prototype.isPrototypeOf.call(prototype, value))) return false;
  const name = Object.getPrototypeOf(value)?.constructor?.name;
  if (name === "Scalar") return Object.hasOwn(Object.getPrototypeOf(value), "valueOf");
  return (
    name !== undefined &&
    name !== "Object" &&
    Object.isFrozen(value) &&
    String(Object.keys(value)) === "dtype,shape"
  );
}
