import { describe } from "vitest";
import { ENGINES } from "./engines.ts";
import { testMathsOn } from "./maths-cases.ts";

describe("on cpu:native", () => testMathsOn(ENGINES["cpu:native"]));
