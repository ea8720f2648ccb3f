import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import { digestOf } from "../../base/digest.js";
import { VERSION } from "../../base/installation.js";
import type { FindingReason } from "../../judge/types.js";
import { checkoutPath, findingsOf, isUrl, loggableJson, sentenceOf, subjectOf, type Reporter } from "./reporter.js";

const RULES: Record<FindingReason, string> = {
  Required: "A required field is missing.",
  Invalid: "A value breaks a constraint or a rule of its schema.",
  TypeInvalid: "A value has the wrong type or format.",
  NotSupported: "A value is not one of those allowed.",
  TooLong: "A string is too long.",
  TooMany: "A list or map has too many entries.",
  Duplicate: "A value or key occurs twice.",
  Forbidden: "A value or change is not allowed.",
  UnknownField: "The schema does not declare a field.",
  UnknownKind: "No schema defines a kind in this version.",
  MissingReference: "A reference names an object that is not among the manifests.",
  Conflict: "A server-side apply changes a field that another manager has set.",
  PolicyDenied: "An admission policy denies an object, or warns of it.",
  PodSecurity: "A pod breaks the Pod Security level of its namespace.",
  Unreadable: "A document cannot be read as YAML or JSON.",
  BuildFailed: "A kustomization or a chart cannot be built.",
  Unavailable: "A build needs a program that is missing, or a download that failed.",
  UnusedAcceptance: "An entry of validate.accept matches no finding.",
  Unchecked: "Something that the schema demands cannot be checked offline.",
  Deprecated: "A version or field is deprecated.",
  DefaultChanged: "A new schema gives another default to a field that the object leaves out.",
  UnlistedValue: "A string is not among the values that its field's description lists.",
  Immutable: "An update changes a field that the controller holds immutable.",
};

/** SARIF 2.1.0, with the properties that GitHub code scanning requires. */
export function sarifReporter(): Reporter {
  let separator = "";
  const occurrences = new Map<string, number>();
  return {
    start() {
      const rules = Object.entries(RULES).map(([id, text]) => ({
        id,
        shortDescription: { text },
        fullDescription: { text },
        help: { text },
      }));
      const tool = JSON.stringify({ driver: { name: "crd-gen", semanticVersion: VERSION, rules } });
      const format = '"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0"';
      return `{${format},"runs":[{"tool":${tool},"columnKind":"utf16CodeUnits","results":[`;
    },
    result(result) {
      let text = "";
      for (const [level, finding] of findingsOf(result)) {
        const message = escapeMessage([subjectOf(result), sentenceOf(finding)].filter(Boolean).join(": "));
        const { line, column, endLine = line, endColumn = column + 1, reason, field } = finding;
        const region = { startLine: line, startColumn: column, endLine, endColumn };
        const uri = uriOf(finding.file);
        const locations = [{ physicalLocation: { artifactLocation: { uri }, region } }];
        // It has no line in it, so an alert stays the same one when the text above it changes.
        const identity = digestOf(JSON.stringify([uri, subjectOf(result), field, reason]));
        occurrences.set(identity, (occurrences.get(identity) ?? 0) + 1);
        const partialFingerprints = { primaryLocationLineHash: `${identity}:${occurrences.get(identity)}` };
        const entry = { ruleId: reason, level, message: { text: message }, locations, partialFingerprints };
        text += `${separator}\n${loggableJson(entry)}`;
        separator = ",";
      }
      return text;
    },
    end: () => "\n]}]}\n",
  };
}

/** In a SARIF message, `{0}` is a placeholder and `[text](target)` is a link. */
function escapeMessage(text: string): string {
  return text
    .replace(/[{}]/g, "$&$&")
    .replace(/(?<!\\)\\*\](?=\()/g, (bracket) => `${bracket.slice(0, -1)}\\${bracket}`);
}

function uriOf(file: string): string {
  // GitHub refuses a whole upload for one URI whose scheme is not that of a file.
  const path = isUrl(file) ? file.replace("://", "/") : checkoutPath(file);
  return isAbsolute(path) ? pathToFileURL(path).href : path.split("/").map(encodeURIComponent).join("/");
}
