export { detach } from "@opfuse/ops";
export { type Gradients, grad } from "./grad.js";
