import { COLLECTION_STYLE, EVENT_ID, SCALAR_STYLE, type ScalarEvent } from "js-yaml";
import type { Parsed } from "./events.js";
import type { YamlFault } from "./faults.js";
import { positionAt, YamlError } from "./source.js";
import { startOf } from "./values.js";

const FAULTS = {
  flowScalar: {
    problem: "inside [...] or {...}, kubectl refuses unquoted text that starts with `:` or holds `?`",
    hint: "Quote it.",
  },
  escape: {
    problem: "in YAML, kubectl refuses the escape `\\/` and those of surrogate pairs",
    hint: "Write the character itself.",
  },
  anchor: { problem: "kubectl refuses this anchor's name", hint: "Use only letters, digits, `-` and `_`." },
  tab: { problem: "kubectl refuses a tab here", hint: "Use spaces, also on blank lines and before comments." },
} satisfies Record<string, YamlFault>;

/** Throws for what is valid YAML 1.2 and yet fails in kubectl, as far as people write it. */
export function refuseWhatKubectlDoes({ source, text, events, originalOffset }: Parsed): void {
  const refuse = ({ problem, hint }: YamlFault, offset: number): never => {
    throw new YamlError(problem, hint, positionAt(source, originalOffset(offset)));
  };
  const hasTabs = text.includes("\t");
  let flowDepth = 0;
  // Where the space since the last scalar starts. Tabs are fine in and after a flow collection.
  let gapStart: number | undefined = 0;
  const checkGap = (end: number): void => {
    const index = hasTabs && gapStart !== undefined ? text.slice(gapStart, end).search(/^\t|(?<=^ *-)\t/m) : -1;
    const offset = (gapStart ?? 0) + index;
    if (index > 0 || (index === 0 && text[offset - 1] === "\n")) refuse(FAULTS.tab, offset);
  };

  for (const event of events) {
    if (event.type === EVENT_ID.DOCUMENT) continue;
    if (event.type === EVENT_ID.POP) {
      if (flowDepth > 0) flowDepth--;
      continue;
    }
    const hasAnchor = event.anchorStart !== -1;
    if (hasAnchor && /[^\w-]/.test(text.slice(event.anchorStart, event.anchorEnd))) {
      refuse(FAULTS.anchor, event.anchorStart);
    }
    const isScalar = event.type === EVENT_ID.SCALAR;
    const opensFlow = !isScalar && event.type !== EVENT_ID.ALIAS && event.style === COLLECTION_STYLE.FLOW;
    if (opensFlow || (isScalar && event.valueStart !== -1)) {
      checkGap(startOf(event));
      if (opensFlow) flowDepth++;
      gapStart = isScalar && flowDepth === 0 ? event.valueEnd : undefined;
    }
    const fault = isScalar && scalarFault(text, event, flowDepth > 0);
    if (fault) refuse(fault, startOf(event));
  }
  checkGap(text.length);
}

function scalarFault(text: string, event: ScalarEvent, inFlow: boolean): YamlFault | undefined {
  if (inFlow && event.style === SCALAR_STYLE.PLAIN) {
    return /^:|\?/.test(text.slice(event.valueStart, event.valueEnd)) ? FAULTS.flowScalar : undefined;
  }
  if (event.fast || event.style !== SCALAR_STYLE.DOUBLE_QUOTED) return undefined;
  const escapes = text.slice(event.valueStart, event.valueEnd).match(/\\(?:u[dD][89a-fA-F]|.)/g) ?? [];
  return escapes.some((escape) => escape === "\\/" || escape.length > 2) ? FAULTS.escape : undefined;
}
