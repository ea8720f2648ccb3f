import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { readBlockYaml } from "../../generator/documents/block-yaml.js";
import { READ_SETTINGS } from "../../generator/documents/settings.js";
import { readValue } from "../../runtime/yaml/read.js";
import { splitDocuments } from "../../runtime/yaml/split.js";
import { corpusSet } from "../support/corpus.js";

test.each(["config-connector", "crossplane-aws", "gateway-api", "kubeform", "prometheus-operator"])(
  "most of %s takes the short way, and is read as the long way reads it",
  (set) => {
    const folder = join(corpusSet(set), "crds");
    const names = readdirSync(folder);
    const agreements = names
      .flatMap((name) => [...splitDocuments([readFileSync(join(folder, name), "utf8")])])
      .flatMap((source) => {
        const value = readBlockYaml(source.text);
        return value ? [JSON.stringify(value) === JSON.stringify(readValue(source, READ_SETTINGS))] : [];
      });
    expect(agreements).not.toContain(false);
    expect(agreements.length).toBeGreaterThan(names.length / 2);
  },
);
