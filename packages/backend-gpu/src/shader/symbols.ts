// Everything in a shader that has a name, collected as the schedule asks for it.
import type { Access, MachineType } from "@opfuse/codegen/internal";
import type { FixedArray, Local, Value } from "./ir.js";
import type { AccessField, DispatchField, Parameter } from "./sweep-shader.js";

export const nameOf = ({ key }: Access): string => key.replaceAll(" ", "_");

export class Symbols {
  readonly parameters = new Map<string, Parameter>();
  readonly workgroupArrays: FixedArray[] = [];
  readonly #uses = new Map<string, number>();

  local(hint: string, type: MachineType = "u32"): Local {
    return { op: "local", name: this.#unique(hint), type };
  }

  array(hint: string, type: MachineType, length: number): FixedArray {
    return { name: this.#unique(hint), type, length };
  }

  workgroupArray(hint: string, type: MachineType, length: number): FixedArray {
    const array = this.array(hint, type, length);
    this.workgroupArrays.push(array);
    return array;
  }

  ofDispatch(field: DispatchField): Value {
    return this.#parameter(field, { kind: "dispatch", field });
  }

  ofAccess(access: Access, field: AccessField): Value {
    return this.#parameter(`${nameOf(access)}_${field}`, { kind: "access", access, field });
  }

  gridSize(axis: number): Value {
    return this.#parameter(`gridSize${axis}`, { kind: "gridSize", axis });
  }

  gridStride(access: Access, axis: number): Value {
    return this.#parameter(`${nameOf(access)}_gridStride${axis}`, { kind: "gridStride", access, axis });
  }

  #parameter(name: string, parameter: Parameter): Value {
    this.parameters.set(name, parameter);
    return { op: "parameter", type: "u32", name };
  }

  #unique(hint: string): string {
    const uses = this.#uses.get(hint) ?? 0;
    this.#uses.set(hint, uses + 1);
    return uses === 0 ? hint : `${hint}_${uses}`;
  }
}
