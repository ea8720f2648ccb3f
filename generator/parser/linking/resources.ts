// Where a reference leads: to which file, and by pointer or anchor to which place in it.
import { createRequire } from "node:module";
import { unescape } from "node:querystring";
import { pointerSegments } from "@hyperjump/json-pointer";
import { isObject } from "../../../runtime/objects.js";
import { cached } from "../../base/lists.js";
import { redact } from "../../sources/location.js";
import { fastUri } from "../../base/on-demand.js";
import { Cursor } from "../cursor.js";
import type { Document } from "../../documents/index.js";
import { inlineDocument } from "../../documents/whole.js";
import { type Draft, draftNamed, statedDraft } from "./draft.js";

/** A file, or a schema in one that has an `$id`: what the references inside it are relative to. */
export interface SchemaResource {
  /** Its `$id` made absolute, or else its file's address. */
  uri: string;
  /** The same, as it would be if no `$id` were a URL. */
  beside: string;
  /** The address that its file was read from. */
  file: string;
  draft: Draft;
  root: Cursor;
  anchors: Map<string, SchemaSite>;
  /** Its `$dynamicAnchor`s. `$recursiveAnchor` is the one with no name. */
  dynamicAnchors: Map<string, SchemaSite>;
}

/** A place in a resource. */
export interface SchemaSite {
  cursor: Cursor;
  resource: SchemaResource;
}

/** The document at an address. `pending` is one that has to be fetched first, and nothing is one that is not there. */
export type Loader = (address: string) => Document | "pending" | undefined;

/** Keys whose values are data, in which `$id` is a word like any other. */
const DATA_KEYS = new Set(["const", "default", "enum", "example", "examples"]);
/** Keys whose values are keyed by the author's own names, among which `default` is a name like any other. */
const NAME_KEYS = new Set(
  "properties patternProperties dependentSchemas dependencies $defs definitions schemas responses".split(" "),
);

const META_SCHEMA =
  /^https?:\/\/json-schema\.org\/(?:(draft-0[467])\/schema|draft\/(2019-09|2020-12)\/(schema|meta\/[a-z-]+))$/;

/** The documents that one description is spread over, each read when a reference first leads to it. */
export class Resources {
  readonly main: SchemaResource;
  private readonly load: Loader;
  private readonly byUri = new Map<string, SchemaResource>();
  private readonly byRoot = new WeakMap<object, SchemaResource>();
  private readonly resolved = new Map<SchemaResource, Map<string, SchemaSite | undefined>>();

  constructor(root: Cursor, address: string, draft: Draft, load: Loader) {
    this.load = load;
    this.main = this.add(root, address, draft);
  }

  /** The child of a site, which may be a resource of its own. */
  enter({ resource }: SchemaSite, cursor: Cursor): SchemaSite {
    return { cursor, resource: (isObject(cursor.value) && this.byRoot.get(cursor.value)) || resource };
  }

  at(site: SchemaSite, ...keys: string[]): SchemaSite {
    return keys.reduce((parent, key) => this.enter(parent, stepInto(parent.cursor, key)), site);
  }

  /** Where a reference leads. Nothing when its file has no such place. Throws when there is no such file. */
  resolve(reference: Cursor, from: SchemaResource): SchemaSite | undefined {
    const text = reference.text();
    const known = cached(this.resolved, from, () => new Map<string, SchemaSite | undefined>());
    return cached(known, text, () => {
      const [address = "", ...fragment] = text.split("#");
      const resource = address ? this.resourceAt(address, from, reference) : from;
      return resource && this.find(unescape(fragment.join("#")), resource);
    });
  }

  private find(fragment: string, resource: SchemaResource): SchemaSite | undefined {
    if (fragment !== "" && !fragment.startsWith("/")) return resource.anchors.get(fragment);
    const site = this.at({ cursor: resource.root, resource }, ...pointerSegments(fragment));
    return site.cursor.exists ? site : undefined;
  }

  private resourceAt(address: string, from: SchemaResource, reference: Cursor): SchemaResource | undefined {
    const uri = absolute(address, from.uri);
    const known = this.byUri.get(uri);
    if (known) return known;
    for (const candidate of new Set([absolute(address, from.beside), uri])) {
      const refusal = refusalOf(candidate, from.file);
      if (refusal) reference.fail(`${redact(address)} ${refusal}`, "Keep a copy of both, and name the copy.");
      const found = this.byUri.get(candidate) ?? metaSchema(candidate) ?? this.load(candidate);
      if (found === "pending") return undefined;
      if (found && "value" in found && found.value === null)
        reference.fail(`${redact(address)} is empty`, "Restore it.");
      if (found) return "anchors" in found ? found : this.add(new Cursor(found), candidate, from.draft);
    }
    return reference.fail(
      `${redact(address)} cannot be found`,
      "A reference is looked for beside the file that holds it, and then at its URL. Add the file, or correct it.",
    );
  }

  private add(root: Cursor, address: string, inherited: Draft): SchemaResource {
    const draft = statedDraft(root.value) ?? inherited;
    const file = newResource({ uri: address, beside: address, file: address, draft, root });
    const resource = this.index(root, file, false);
    this.byUri.set(address, resource);
    return resource;
  }

  /** Notes the ids and anchors at and below a place, and gives the resource that it belongs to. */
  private index(cursor: Cursor, outer: SchemaResource, holdsNames: boolean): SchemaResource {
    const { value } = cursor;
    const resource = isObject(value) && !holdsNames ? this.identify(cursor, outer) : outer;
    if (Array.isArray(value)) for (const item of cursor.items()) this.index(item, resource, false);
    if (!isObject(value)) return resource;
    for (const key of Object.keys(value)) {
      if (typeof value[key] !== "object" || (!holdsNames && DATA_KEYS.has(key))) continue;
      this.index(cursor.at(key), resource, !holdsNames && NAME_KEYS.has(key));
    }
    return resource;
  }

  private identify(cursor: Cursor, outer: SchemaResource): SchemaResource {
    const schema = cursor.mapping();
    const isTop = cursor === outer.root;
    const draft = draftNamed(schema["$schema"]) ?? outer.draft;
    const isOverridden = "$ref" in schema && !draft.refHasSiblings && !isTop;
    const id = draft.idKeyword && !isOverridden ? schema[draft.idKeyword] : undefined;
    const [address, idAnchor] = typeof id === "string" ? id.split("#") : [];
    let resource = outer;
    if (address) {
      const uri = absolute(address, outer.uri);
      const beside = isTop || fastUri().parse(address).scheme ? outer.beside : absolute(address, outer.beside);
      resource = newResource({ uri, beside, file: outer.file, draft, root: cursor });
      if (!this.byUri.has(uri)) this.byUri.set(uri, resource);
      this.byRoot.set(schema, resource);
    }
    const { $anchor, $dynamicAnchor, $recursiveAnchor } = schema;
    for (const name of [idAnchor, $anchor, $dynamicAnchor]) {
      if (typeof name === "string" && !resource.anchors.has(name)) resource.anchors.set(name, { cursor, resource });
    }
    if (typeof $dynamicAnchor === "string") resource.dynamicAnchors.set($dynamicAnchor, { cursor, resource });
    if ($recursiveAnchor === true && cursor === resource.root) resource.dynamicAnchors.set("", { cursor, resource });
    return resource;
  }
}

function newResource(facts: Omit<SchemaResource, "anchors" | "dynamicAnchors">): SchemaResource {
  return { ...facts, anchors: new Map(), dynamicAnchors: new Map() };
}

function stepInto(cursor: Cursor, key: string): Cursor {
  return (Array.isArray(cursor.value) ? cursor.items()[Number(key)] : undefined) ?? cursor.at(key);
}

/** One spelling for each address, however its spaces and dots were written. */
function absolute(reference: string, base: string): string {
  return URL.canParse(reference, base) ? new URL(reference, base).href : fastUri().resolve(base, reference);
}

/** What came from elsewhere must not reach into this machine. */
function refusalOf(address: string, referrer: string): string | undefined {
  if (referrer.startsWith("file:")) return undefined;
  if (address.startsWith("file:")) return "is a local file, which a fetched document may not read";
  const isLoopback = (uri: string): boolean =>
    /^(.*\.)?localhost\.?$|^(127\.[\d.]+|0\.0\.0\.0|\[::(1|ffff:7f.*)?\])$/.test(URL.parse(uri)?.hostname ?? "");
  return isLoopback(address) && !isLoopback(referrer)
    ? "is on this machine, which a fetched document may not ask"
    : undefined;
}

/** Ajv ships the drafts' own schemas, so a reference to one needs no download. */
function metaSchema(address: string): Document | undefined {
  const [isKnown, old, draft, part] = META_SCHEMA.exec(address) ?? [];
  if (!isKnown) return undefined;
  try {
    const name = old ? `json-schema-${old}` : `json-schema-${draft}/${part}`;
    const value: unknown = createRequire(import.meta.url)(
      `${old === "draft-04" ? "ajv-draft-04" : "ajv"}/dist/refs/${name}.json`,
    );
    return inlineDocument(value, address);
  } catch {
    return undefined;
  }
}
