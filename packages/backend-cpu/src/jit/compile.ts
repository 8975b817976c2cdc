// Prints a program as machine code: each procedure is legalised, given its registers and assembled in turn.
import type { Procedure, Program } from "../schedule/code.js";
import { Allocator } from "./allocate.js";
import { Frame } from "./frame.js";
import type { Label } from "./graph.js";
import { Layout } from "./layout.js";
import { Liveness } from "./liveness.js";
import type { Assembler, Target } from "./target.js";
import { type Linkage, translate } from "./translate.js";

function assembleProcedure(
  procedure: Procedure,
  assembler: Assembler,
  { machine }: Target,
  linkage: Linkage,
): void {
  const { graph, parameters } = translate(procedure, assembler, machine, linkage);
  const liveness = new Liveness(graph);
  const [frame, layout] = [new Frame(liveness.lives), new Layout(assembler)];
  const body = new Allocator(assembler, liveness, frame, layout).block(graph.root);
  const frameBytes = frame.layOut(graph.outgoing, machine.vectorBytes);
  for (const parameter of parameters) parameter.offset += frameBytes;

  assembler.lines?.push("");
  assembler.bind(linkage.labels.get(procedure) as Label);
  assembler.enter(frameBytes);
  layout.run(body);
  assembler.leave(frameBytes);
  layout.finish();
}

/** The code starts with a function of the system's that calls the last procedure. */
export function assemble(program: Program, target: Target, assembler: Assembler, yieldAddress: number): void {
  const labels = new Map(program.map((procedure) => [procedure, assembler.label(procedure.name)]));
  const kernel = program[program.length - 1];
  assembler.entry(labels.get(kernel) as Label, kernel.arity);
  for (const procedure of program) assembleProcedure(procedure, assembler, target, { labels, yieldAddress });
}

/** Without any address of this process's, so that it is the same each time. */
export function listing(program: Program, target: Target): string {
  const assembler = target.assembler(true);
  assembler.bind(assembler.label("entry"));
  assemble(program, target, assembler, 0);
  assembler.lines?.push("");
  assembler.finish();
  return `${assembler.lines?.join("\n")}\n`;
}
