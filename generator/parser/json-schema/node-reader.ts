import { posix } from "node:path";
import { unescape } from "node:querystring";
import { append } from "@hyperjump/json-pointer";
import { getOwn, isObject } from "../../../runtime/objects.js";
import { LIMITS } from "../../base/limits.js";
import { redact } from "../../sources/location.js";
import type { Cursor } from "../cursor.js";
import { tooManySchemas } from "../linking/linker.js";
import { readKeywords, type KeywordContext } from "./keywords.js";
import type { Node, ReferenceTarget, Targets } from "../linking/node.js";
import type { SchemaResource, Resources, SchemaSite } from "../linking/resources.js";

/** For each dynamic anchor, the outermost schema that has it among those that led here. */
type DynamicScope = Map<string, SchemaSite>;

const NAMED_SCHEMA = /^(\/components\/schemas|\/definitions|\/\$defs)\/[^/]*$/;
const DOCUMENT_ENDING = /(\.schema)?\.(json|ya?ml)$/i;

/**
 * Reads schemas into nodes, and whatever they refer to into targets. A schema whose dynamic references lead to
 * different places on different routes becomes a target for each, so that nothing is left to resolve at run time.
 */
export class NodeReader {
  readonly targets: Targets = new Map();
  readonly resources: Resources;
  private readonly pending: { target: ReferenceTarget; site: SchemaSite; scope: DynamicScope }[] = [];
  /** By address. */
  private readonly ownIds = new Map<string, string>();
  private readonly addresses = new WeakMap<Cursor, string>();
  private readonly files = new Map<string, string>();
  private schemasRead = 0;

  constructor(resources: Resources) {
    this.resources = resources;
  }

  /** Makes targets of the document's own schemas. One that only points at another file stands for what is there. */
  addOwn(schemas: [id: string, site: SchemaSite][]): void {
    for (const [id, site] of schemas) this.ownIds.set(this.addressOf(site), id);
    for (const [id, site] of schemas) {
      const reference = site.cursor.at("$ref");
      const isPointer = typeof reference.value === "string" && Object.keys(site.cursor.mapping()).length === 1;
      const far = isPointer ? this.resources.resolve(reference, site.resource) : undefined;
      const adopts = far && far.resource.file !== site.resource.file && !this.ownIds.has(this.addressOf(far));
      if (adopts) this.ownIds.set(this.addressOf(far), id);
      const home = adopts ? far : site;
      this.enqueue({ id, names: [id], standing: "own", node: {} }, home, entered(new Map(), home.resource));
    }
  }

  /** Reads a schema that nothing refers to. */
  read(site: SchemaSite): Node {
    return this.readNode(site, new Map(), undefined);
  }

  /** Reads every target that has been referred to so far, and those that they refer to. Long chains use no stack. */
  finish(): void {
    for (const { target, site, scope } of this.pending) target.node = this.readNode(site, scope, undefined);
    this.pending.length = 0;
  }

  /** Relative to the main document, so that it is the same wherever that was read from. */
  addressOf({ cursor, resource }: SchemaSite): string {
    let address = this.addresses.get(cursor);
    if (address === undefined) {
      const pointer = cursor.path().reduce<string>((parent, step) => append(String(step), parent), "");
      this.addresses.set(cursor, (address = `${this.fileOf(resource)}#${pointer}`));
    }
    return address;
  }

  /** What a site is called, and then the keys, file and folders around it. */
  namesOf(site: SchemaSite): string[] {
    const path = site.cursor.path().map(String);
    const file = this.fileOf(site.resource).replace(DOCUMENT_ENDING, "");
    return [...file.split("/"), ...path.slice(-1)].filter((name) => /[a-z\d]/i.test(name)).reverse();
  }

  private fileOf({ file }: SchemaResource): string {
    if (!this.files.has(file)) this.files.set(file, relativeAddress(file, this.resources.main.file));
    return this.files.get(file) ?? file;
  }

  private readNode(site: SchemaSite, outer: DynamicScope, recursionRoot: SchemaSite | undefined): Node {
    const { cursor, resource } = site;
    if (++this.schemasRead > LIMITS.expandedSchemas) tooManySchemas(cursor);
    const scope = entered(outer, resource);
    // OpenAPI's authors put it on a schema with no `$id`, where "#" would be the whole document.
    const isRecursionRoot = resource.draft.isOpenApi && getOwn(cursor.value, "$recursiveAnchor") === true;
    const root = isRecursionRoot && cursor !== resource.root ? site : recursionRoot;
    const surroundings: KeywordContext = {
      draft: resource.draft,
      read: (child) => this.readNode(this.resources.enter(site, child), scope, root),
      refer: (reference, keyword) => {
        const found = keyword === "$recursiveRef" && root ? root : this.resources.resolve(reference, resource);
        return found && this.refer(keyword === "$ref" ? found : redirected(found, reference, scope), scope);
      },
      readAllAt: (reference) => {
        const holder = this.resources.resolve(reference, resource);
        if (!holder || !isObject(holder.cursor.value)) return undefined;
        const names = Object.keys(holder.cursor.value);
        return names.map((name) => [name, { $ref: this.refer(this.resources.at(holder, name), scope) }]);
      },
      idOfName: (name) => (this.targets.get(name)?.standing === "own" ? name : undefined),
    };
    return readKeywords(cursor, surroundings);
  }

  private refer(site: SchemaSite, outer: DynamicScope): string {
    const address = this.addressOf(site);
    const scope = entered(outer, site.resource);
    const inherited = [...scope].filter(([name, anchor]) => anchor !== site.resource.dynamicAnchors.get(name));
    const route = inherited.map(([, anchor]) => ` via ${this.addressOf(anchor)}`).sort();
    const id = (this.ownIds.get(address) ?? address) + route.join("");
    if (!this.targets.has(id)) {
      const pointer = address.slice(address.indexOf("#") + 1);
      // A file of fragments has its named schemas at the top.
      const isNamed = NAMED_SCHEMA.test(pointer) || pointer === "" || isFragmentName(site);
      const standing = isNamed && route.length === 0 ? "shared" : "inner";
      const names = this.namesOf(site);
      this.enqueue({ id, names: names.length > 0 ? names : ["Root"], standing, node: {} }, site, scope);
    }
    return id;
  }

  private enqueue(target: ReferenceTarget, site: SchemaSite, scope: DynamicScope): void {
    this.targets.set(target.id, target);
    this.pending.push({ target, site, scope });
  }
}

function isFragmentName({ cursor }: SchemaSite): boolean {
  const [key, ...below] = cursor.path();
  return below.length === 0 && !["items", "additionalProperties", "not", "if", "then", "else"].includes(String(key));
}

function entered(scope: DynamicScope, { dynamicAnchors }: SchemaResource): DynamicScope {
  const isKnown = dynamicAnchors.size === 0 || [...dynamicAnchors.keys()].every((name) => scope.has(name));
  return isKnown ? scope : new Map([...dynamicAnchors, ...scope]);
}

/** A dynamic reference that first lands on a dynamic anchor goes on to the outermost one of that name. */
function redirected(found: SchemaSite, reference: Cursor, scope: DynamicScope): SchemaSite {
  const name = reference.text().split("#")[1] ?? "";
  const isDynamic = found.resource.dynamicAnchors.get(name)?.cursor.value === found.cursor.value;
  return (isDynamic && scope.get(name)) || found;
}

function relativeAddress(address: string, main: string): string {
  if (address === main) return "";
  const [url, base] = [URL.parse(address), URL.parse(main)];
  if (!url || !base || url.protocol !== base.protocol || url.host !== base.host) return redact(address);
  return unescape(posix.relative(posix.dirname(base.pathname), url.pathname));
}
