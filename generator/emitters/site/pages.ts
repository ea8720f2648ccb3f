import { findExample } from "./examples/index.js";
import { snippetsOf, type Snippet } from "./examples/snippets.js";
import { apiVersionOf, groupName, resolve, sourceOf } from "../../model/query.js";
import type { Definition, Origin } from "../../model/types.js";
import { modulePath } from "../kit/names.js";
import { summaryOf } from "../kit/text.js";
import { hasOwnChecks } from "./enforced.js";
import { descendants, descriptionOf, operationOf } from "./field-tree.js";
import { fieldView, type FieldView, type PageContext } from "./field-view.js";
import { anchorStep, ANNOTATIONS_ANCHOR, groupPage, HOME_PAGE, kindPage, pathOfAnchor, type Linker } from "./links.js";
import { MARKS, marksOf } from "./marks.js";
import { outlineOf, type OutlineLine } from "./outline.js";
import { shortNamesOf, type Entry, type Group, type SiteKind, type Site } from "./site.js";
import { code, factIfAny, joined, linkified, plain, withCode, type Fact, type TextSpan } from "./spans.js";
import { count } from "../../base/wording.js";

// What each page says. `html.ts` and `markdown.ts` only print these.

const SITE_TITLE = "API reference";
/** How many kinds before and after its own a page lists. The group's page has them all. */
const NEIGHBOURS = 40;
const SUMMARY_LENGTH = 200;

export interface Link {
  text: string;
  href: string;
  current?: boolean;
}

export interface HomePage {
  title: string;
  summary: string;
  sources: TextSpan[];
  groups: { link: Link; families: string; kinds: Link[]; operations: Link[] }[];
}

export interface GroupPage {
  title: string;
  trail: Link[];
  summary: string;
  kinds: { link: Link; versions: TextSpan[]; scope: string; summary: TextSpan[] }[];
  operations: { link: Link; id: string; summary: TextSpan[] }[];
}

export interface KindPage {
  title: string;
  apiVersion: string;
  trail: Link[];
  neighbours: Link[];
  allKinds: Link;
  /** Empty unless this version is deprecated. */
  deprecation: TextSpan[];
  /** What stays in view as the page scrolls. Empty for a kind's only version, unless that is deprecated. */
  versions: (Link & { isDeprecated: boolean })[];
  facts: Fact[];
  /** The nameless root: the kind's description, its own rules, and its fields. */
  root: FieldView;
  treeTitle: "Fields" | "Operations";
  /** What the marks on this page mean. */
  legend: Fact[];
  outline: OutlineLine[];
  /** Empty when no example was found; `exampleNote` then says so. */
  snippets: Snippet[];
  exampleNote: string;
  annotations: { key: string; anchor: string; description: TextSpan[]; values: TextSpan[] }[];
  referrers: { kind: TextSpan[]; fields: TextSpan[] }[];
}

export function describeHome({ groups }: Site, link: Linker): HomePage {
  const kinds = groups.flatMap((group) => group.kinds);
  const sources = kinds.flatMap((kind) => kind.versions.map(({ definition }) => sourceName(definition.origin)));
  const distinct = [...new Set(sources)];
  return {
    title: SITE_TITLE,
    summary: `${count(kinds.length, "kind")} in ${count(groups.length, "group")}`,
    // Files named one by one are a source each, and each kind's page names its own.
    sources: distinct.length > 8 ? [] : joined(distinct.map((name) => code(name))),
    groups: groups.map((group) => ({
      link: { text: group.name, href: link(groupPage(group.name)) },
      families: group.families.join(", "),
      kinds: group.kinds.map((kind) => kindLink(kind, link)),
      operations: group.kinds.flatMap(({ preferred: { definition } }) =>
        definition.operations
          ? { text: count(definition.operations.length, "operation"), href: link(groupPage(group.name), ".operations") }
          : [],
      ),
    })),
  };
}

export function describeGroup(group: Group, link: Linker): GroupPage {
  return {
    title: group.name,
    trail: [{ text: SITE_TITLE, href: link(HOME_PAGE) }],
    summary: [...group.families, count(group.kinds.length, "kind")].join(" · "),
    kinds: group.kinds.map((kind) => {
      const { definition } = kind.preferred;
      const description = definition.root.description ?? resolve(definition.root, definition).description;
      return {
        link: kindLink(kind, link),
        versions: joined(kind.versions.map((entry) => versionLink(entry.definition, link))),
        scope: definition.resource?.scope ?? "",
        summary: linkified(summaryOf(description ?? "", SUMMARY_LENGTH)),
      };
    }),
    operations: group.kinds.flatMap((kind) => operationRows(kind.preferred, link)),
  };
}

function operationRows({ definition, tree }: Entry, link: Linker): GroupPage["operations"] {
  return tree.children.flatMap((node) => {
    const operation = operationOf(node, definition);
    if (!operation) return [];
    // A document's summary is the description's first paragraph.
    const [summary = ""] = (descriptionOf(node) ?? "").split("\n\n");
    return {
      link: { text: node.field.name, href: link(kindPage(definition), node.anchor) },
      id: operation.deprecated ? `${operation.id} (deprecated)` : operation.id,
      summary: linkified(summaryOf(summary, SUMMARY_LENGTH)),
    };
  });
}

function legendOf({ tree }: Entry): Fact[] {
  const used = new Set<string>(descendants(tree).flatMap(marksOf));
  return Object.entries(MARKS).flatMap(([label, meaning]) =>
    used.has(label) ? { label, value: [plain(meaning)] } : [],
  );
}

export function describeKind(group: Group, kind: SiteKind, context: PageContext, packageName?: string): KindPage {
  const { entry, link } = context;
  const { definition } = entry;
  const deprecated = definition.resource?.deprecated;
  const position = group.kinds.indexOf(kind);
  const root = fieldView(entry.tree, context);
  const groupUrl = link(groupPage(group.name));
  return {
    title: definition.kind,
    apiVersion: apiVersionOf(definition),
    trail: [
      { text: SITE_TITLE, href: link(HOME_PAGE) },
      { text: group.name, href: groupUrl },
    ],
    neighbours: group.kinds
      .slice(Math.max(0, position - NEIGHBOURS), position + NEIGHBOURS + 1)
      .map((each) =>
        each === kind ? { text: kind.name, href: link(kindPage(definition)), current: true } : kindLink(each, link),
      ),
    allKinds: { text: "Overview of the group", href: groupUrl },
    deprecation: deprecated === undefined ? [] : linkified(deprecated || "This version is deprecated."),
    versions: (kind.versions.length > 1 || deprecated !== undefined ? kind.versions : []).map((each) => ({
      text: each.definition.version || "unversioned",
      href: link(kindPage(each.definition)),
      current: each === entry,
      isDeprecated: each.definition.resource?.deprecated !== undefined,
    })),
    facts: [
      ...factIfAny("Type", definition.resource || definition.operations ? [] : root.type),
      ...kindFacts(kind, definition, link),
    ],
    root,
    treeTitle: definition.operations ? "Operations" : "Fields",
    legend: legendOf(entry),
    outline: definition.operations ? [] : outlineOf(definition, entry.tree),
    ...describeExample(definition, packageName),
    annotations: (definition.annotations ?? []).map(({ key, description, values = [] }) => ({
      key,
      anchor: `${ANNOTATIONS_ANCHOR}.${anchorStep(key)}`,
      description: withCode(description),
      values: joined(values.map((value) => code(value))),
    })),
    referrers: kind.referrers.map(({ definition: source, anchors }) => ({
      kind: [
        { text: source.kind, href: link(kindPage(source)) },
        ...(source.group === definition.group ? [] : [plain(` (${groupName(source.group)})`)]),
      ],
      fields: joined(anchors.map((anchor) => code(pathOfAnchor(anchor), link(kindPage(source), anchor)))),
    })),
  };
}

function describeExample(
  definition: Definition,
  packageName: string | undefined,
): Pick<KindPage, "snippets" | "exampleNote"> {
  if (definition.operations) {
    return { snippets: [], exampleNote: `The module ${modulePath(definition)} gives these to openapi-fetch.` };
  }
  const example = findExample(definition);
  if (example.found) {
    const exampleNote = `${claimFor(definition)} Its values are placeholders.`;
    const path = modulePath(definition);
    const module = packageName === undefined ? `./generated/${path}.js` : `${packageName}/${path}`;
    return { snippets: snippetsOf(definition, example.value, module), exampleNote };
  }
  return { snippets: [], exampleNote: `No valid example was found. What stood in the way: ${example.obstacle}` };
}

function claimFor(definition: Definition): string {
  if (definition.flavor !== "builtin") return "Passes the validator.";
  if (!definition.resource?.verbs?.length) {
    return "Fits the schema, but is not a manifest: the API server keeps no objects of this kind, and takes or gives one only in a request about another.";
  }
  return hasOwnChecks(definition) ? "Passes the validator." : "Fits the schema. The API server may demand more.";
}

function kindFacts(kind: SiteKind, definition: Definition, link: Linker): Fact[] {
  const { resource, family, origin } = definition;
  const words = (texts: (string | undefined)[] = []): TextSpan[] =>
    joined(texts.flatMap((text) => (text ? plain(text) : [])));
  const others = kind.versions.filter((entry) => entry.definition !== definition);
  const unlisted = (resource?.servedVersions ?? []).filter((version) =>
    kind.versions.every((entry) => entry.definition.version !== version),
  );
  const otherVersions = [...others.map((entry) => versionLink(entry.definition, link)), ...unlisted.map(plain)];
  return [
    { label: "Group", value: [plain(groupName(definition.group))] },
    ...factIfAny("Version", words([isStored(definition) ? `${definition.version} (stored)` : definition.version])),
    ...factIfAny("Other versions", joined(otherVersions)),
    ...factIfAny("Scope", words([resource?.scope])),
    ...factIfAny("Plural", words([resource?.plural])),
    ...factIfAny("Short names", words(shortNamesOf(definition))),
    ...factIfAny("Categories", words(resource?.categories)),
    ...factIfAny("Family", words([family])),
    { label: "Source", value: [plain(sourceName(origin))] },
    ...factIfAny("License", words([origin.source.license])),
  ];
}

function sourceName(origin: Origin): string {
  const { name, version } = sourceOf(origin);
  return version ? `${name} ${version}` : name;
}

function kindLink(kind: SiteKind, link: Linker): Link {
  return { text: kind.name, href: link(kindPage(kind.preferred.definition)) };
}

function versionLink(definition: Definition, link: Linker): TextSpan[] {
  const version = { text: definition.version || "unversioned", href: link(kindPage(definition)) };
  const marks = [
    isStored(definition) && "stored",
    definition.resource?.deprecated !== undefined && "deprecated",
  ].filter(Boolean);
  return marks.length === 0 ? [version] : [version, plain(` (${marks.join(", ")})`)];
}

/** It goes without saying for a kind's only version. */
function isStored({ resource }: Definition): boolean {
  return resource?.storage === true && resource.servedVersions.length > 1;
}
