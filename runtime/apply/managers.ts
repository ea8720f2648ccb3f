// `metadata.managedFields`, read and written.
import { getOwn, isObject, without, type PlainObject } from "../objects.js";
import { type FieldSet, fromFieldsV1, isEmpty, toFieldsV1, union } from "./field-set.js";
import { ascending } from "./values.js";

/** How many entries of updates an object keeps. Older ones are joined. */
const MOST_UPDATES = 10;

export interface Manager {
  manager: string;
  operation: "Apply" | "Update";
  apiVersion: string;
  /** Empty for the object itself. */
  subresource: string;
  time?: string | undefined;
  fields: FieldSet;
}

/** One who applies has a single entry, and one who updates has an entry for each version. */
export function isSameManager(left: Omit<Manager, "fields">, right: Omit<Manager, "fields">): boolean {
  return (
    left.manager === right.manager &&
    left.operation === right.operation &&
    left.subresource === right.subresource &&
    (left.operation === "Apply" || left.apiVersion === right.apiVersion)
  );
}

export function managedFieldsOf(object: unknown): unknown {
  return getOwn(getOwn(object, "metadata"), "managedFields");
}

/** An object's managers. The server takes entries that it cannot read for none at all. */
export function managersOf(object: unknown): Manager[] {
  const entries = managedFieldsOf(object);
  const managers: Manager[] = [];
  for (const entry of Array.isArray(entries) ? entries : []) {
    const text = (key: string): string => {
      const value = getOwn(entry, key);
      return typeof value === "string" ? value : "";
    };
    const [operation, apiVersion] = [text("operation"), text("apiVersion")];
    if ((operation !== "Apply" && operation !== "Update") || !apiVersion || text("fieldsType") !== "FieldsV1")
      return [];
    const names = { manager: text("manager"), subresource: text("subresource"), time: text("time") || undefined };
    try {
      managers.push({ ...names, operation, apiVersion, fields: fromFieldsV1(getOwn(entry, "fieldsV1")) });
    } catch {
      return [];
    }
  }
  // Scaling can leave one manager with two entries, of which the server reads the later.
  return managers.filter((manager, index) => !managers.slice(index + 1).some((other) => isSameManager(manager, other)));
}

/** A copy of an object that has these managers, less those that own nothing. */
export function withManagers(object: PlainObject, managers: Manager[]): PlainObject {
  const given = object["metadata"];
  if (!isObject(given)) return object;
  const metadata = without(given, "managedFields");
  const entries = managers.filter(({ fields }) => !isEmpty(fields)).sort(inStoredOrder);
  if (entries.length > 0) {
    metadata["managedFields"] = entries.map(({ manager, operation, apiVersion, time, fields, subresource }) => ({
      ...(manager ? { manager } : {}),
      operation,
      apiVersion,
      ...(time ? { time } : {}),
      fieldsType: "FieldsV1",
      fieldsV1: toFieldsV1(fields),
      ...(subresource ? { subresource } : {}),
    }));
  }
  return { ...object, metadata };
}

/** Joins the oldest updates of each version under one name, until few enough are left. */
export function withOldUpdatesJoined(managers: Manager[]): Manager[] {
  const updates = managers.filter(({ operation, fields }) => operation === "Update" && !isEmpty(fields));
  if (updates.length <= MOST_UPDATES) return managers;
  const kept = new Set(updates);
  const oldest = new Map<string, Manager>();
  for (const update of updates.sort(inStoredOrder)) {
    const first = oldest.get(update.apiVersion);
    oldest.set(update.apiVersion, update);
    if (!first || kept.size <= MOST_UPDATES) continue;
    const joined = {
      ...update,
      manager: "ancient-changes",
      subresource: "",
      fields: union(first.fields, update.fields),
    };
    kept.delete(first);
    kept.delete(update);
    kept.add(joined);
    oldest.set(update.apiVersion, joined);
  }
  return [...managers.filter(({ operation }) => operation === "Apply"), ...kept];
}

function inStoredOrder(left: Manager, right: Manager): number {
  const keys = ["operation", "time", "manager", "apiVersion", "subresource"] as const;
  return keys.map((key) => ascending(left[key] ?? "", right[key] ?? "")).find((order) => order !== 0) ?? 0;
}
