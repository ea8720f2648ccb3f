// Edits every field of every kind, and compares our defaulted object with the server's dry run, field for field.
import { expect, test } from "@jest/globals";
import * as defaults from "../../runtime/defaults/index.js";
import { recordVerdicts } from "../../scripts/record/recorder.js";
import { startApiServer } from "../support/apiserver.js";
import { examplesOf } from "../support/builtin.js";
import { differencesFromAnswer } from "../support/defaults.js";

test("a defaulted object is the server's", async () => {
  const server = await startApiServer();
  try {
    const options = { seed: process.env.CRD_GEN_SEED ?? 1, everyField: 1, keepsAnswers: true, log() {} };
    const lines = await recordVerdicts(server, { crds: [], examples: examplesOf("builtin") }, options);
    const accepted = lines.filter(({ valid }) => valid);
    expect(accepted.length).toBeGreaterThan(800);
    expect(accepted.flatMap((line) => differencesFromAnswer(line, 34, defaults))).toEqual([]);
  } finally {
    await server.stop();
  }
});
