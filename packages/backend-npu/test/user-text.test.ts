import { test } from "vitest";
import { expectNoUserText } from "../../../test/support/user-text.js";
import { open, useStandin } from "./standin.js";

useStandin();

test("Ascend C never holds a user's names or option values", async () => {
  expectNoUserText(await open(), /InitBuffer/, { scans: false });
});
