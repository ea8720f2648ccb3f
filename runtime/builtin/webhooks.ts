// Where the server finds a webhook: for admission, and for converting custom resources.
import { isSubdomain } from "../validate/metadata.js";
import type { Field } from "./field.js";
import { each, ifUnset, required, unique } from "./rules.js";
import { expect, letterLabel, portNumber, shaped } from "./text.js";

function servicePath(field: Field): void {
  const test = (text: string): boolean =>
    text === "/" || (text.startsWith("/") && text.slice(1).replace(/\/$/, "").split("/").every(isSubdomain));
  expect(field, { test, description: `a path that starts with "/", and whose steps are lowercase DNS names` });
}

export function clientConfig(field: Field): void {
  const url = field.at("url");
  if (url.isSet === field.at("service").isSet) {
    field.fail("needs exactly one of url and service", "Required");
    return;
  }
  if (url.isSet)
    url.check(
      required,
      shaped(/^https:\/\/[^\s/?#@]+(\/[^?#]*)?\??#?$/i, "an https:// URL without a user, a query or a fragment"),
    );
  field.check({
    service: { name: required, namespace: required, port: [ifUnset(443), portNumber], path: servicePath },
  });
}

export function reviewVersions(field: Field): void {
  field.check(required, each(required, letterLabel), unique());
  if (field.isGiven && !field.items.some((item) => item.is("v1", "v1beta1"))) field.fail("must include v1 or v1beta1");
}
