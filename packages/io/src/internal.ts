// Shared between opfuse's own packages. Nothing here is stable.
export { chooseFormat, FORMATS } from "./formats.js";
