// Every input is accounted for.
import { expect, test } from "@jest/globals";
import { Random } from "../../../scripts/record/random.js";
import { InputError } from "../../../generator/base/errors.js";
import { check } from "../../support/manifests.js";
import { SMALL_REPOSITORY } from "../../support/small-repository.js";

const random = new Random(process.env.SEED ?? 1);

/** Each leaves a file that no longer says what it did. */
const DAMAGE = {
  removed: () => undefined,
  emptied: () => "",
  "left with a merge conflict": (text) => `<<<<<<< ours\n${text}=======\n${text}>>>>>>> theirs\n`,
  "overwritten with bytes": () => "\0\x01\x02PK\x03\x04",
  "given a tab": (text) => `${text}\tbroken: [\n`,
  "commented out": (text) => text.replace(/^/gm, "# "),
  "replaced by a list": () => "- a\n- b\n",
  "replaced by an error page": () => "404: Not Found\n",
};

async function outcomeOf(files) {
  try {
    const { exitCode, summary } = await check(files);
    return exitCode === 0 ? summary : "fails";
  } catch (error) {
    if (error instanceof InputError) return "fails";
    throw error;
  }
}

const whole = outcomeOf(SMALL_REPOSITORY);
const cases = Object.keys(SMALL_REPOSITORY).flatMap((path) =>
  Object.keys(DAMAGE)
    .filter((damage) => process.env.ALL || damage === "removed" || random.chance(0.25))
    .map((damage) => [path, damage]),
);

test("the repository passes as it is", async () => {
  expect(await whole).toMatch(/^7 manifests: 7 valid/);
});

test.each(cases)("when %s is %s, the run fails or its account changes", async (path, damage) => {
  const { [path]: text, ...rest } = SMALL_REPOSITORY;
  const damaged = DAMAGE[damage](text);
  expect(await outcomeOf(damaged === undefined ? rest : { ...rest, [path]: damaged })).not.toBe(await whole);
});
