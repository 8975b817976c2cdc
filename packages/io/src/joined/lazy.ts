// Only a glob or a stream needs this code, so it is loaded when it is first called.
import type { loadJoined as load } from "./load.js";
import type { surveyJoined as survey } from "./survey.js";

export const surveyJoined: typeof survey = async (...args) =>
  (await import("./survey.js")).surveyJoined(...args);

export const loadJoined: typeof load = async (...args) => (await import("./load.js")).loadJoined(...args);
