// What a chart makes at random shows only by rendering it again.
import { setTimeout as pause } from "node:timers/promises";
import { isObject } from "../../../runtime/objects.js";
import { templatesMatch, type Chart } from "../../sources/helm/chart.js";
import type { Manifest } from "../types.js";
import type { ValuesLayer } from "./values.js";

const RANDOM = /\b(rand\w+|uuidv4|gen[A-Z]\w+|htpasswd|bcrypt|encryptAES|shuffle|now)\b/;
export const SALTED = /\{\{[^}]*\b(htpasswd|bcrypt|encryptAES)\b/;
const NOW = /\{\{[^}]*\bnow\b/;

/**
 * Gives the `renderings` of the document at an index, unless nothing can be random. `first` gives the values of a build's
 * documents, and `again` those of a second run.
 */
export function renderingsOf(
  charts: Chart[],
  values: ValuesLayer[],
  first: () => unknown[],
  again: () => Promise<unknown[]>,
): (index: number) => Manifest["renderings"] {
  // A chart may run its values as templates.
  const actions = [
    ...charts.map(({ files }) => String(files.get("values.yaml"))),
    ...values.map(({ text, flag }) => flag ?? text),
  ].flatMap((text) => text.match(/\{\{[^}]*/g) ?? []);
  const uses = (pattern: RegExp): boolean =>
    charts.some((chart) => templatesMatch(chart, pattern)) || actions.some((action) => pattern.test(action));
  if (!uses(RANDOM)) return () => undefined;

  const renderedAt = Date.now();
  let both: Promise<unknown[][]> | undefined;
  const renderBoth = async (): Promise<unknown[][]> => {
    if (uses(NOW)) await pause(Math.max(0, renderedAt + 1000 - Date.now()));
    const [one, other] = [first(), await again()];
    return one.length === other.length ? [one, other] : [];
  };
  return (index) => async () => (await (both ??= renderBoth())).map((all) => all[index]).filter(isObject);
}
