// What a PersistentVolumeClaim asks for, wherever it is written.
import { isSame } from "./changes.js";
import type { Field } from "./field.js";
import { positiveAmount } from "./quantity.js";
import { always, eachWithin, gated, ifUnset, oneOf, required, since } from "./rules.js";
import { labelSelector } from "./selectors.js";
import { dnsLabel, subdomain } from "./text.js";

export function accessModes(field: Field): void {
  field.check(required, eachWithin(oneOf("ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod")));
  if (field.texts().includes("ReadWriteOncePod") && new Set(field.texts()).size > 1) {
    field.fail("must hold nothing else beside ReadWriteOncePod", "Forbidden");
  }
}

export function volumeMode(field: Field): void {
  field.check(ifUnset("Filesystem"), oneOf("Filesystem", "Block"));
}

function dataSource(field: Field): void {
  field.check({ name: required, kind: required, apiGroup: subdomain });
  if (field.isSet && !field.at("apiGroup").isGiven && !field.at("kind").is("PersistentVolumeClaim")) {
    field.fail("must be a PersistentVolumeClaim, or name an apiGroup");
  }
}

export function claimSpec(field: Field): void {
  const storage = (amount: Field): void => {
    amount.check(amount.isSet ? positiveAmount : required);
  };
  field.check({
    accessModes,
    selector: labelSelector,
    resources: always({ requests: always({ storage }) }),
    storageClassName: subdomain,
    volumeMode,
    dataSource,
    dataSourceRef: [dataSource, { namespace: [dnsLabel, gated] }],
    volumeAttributesClassName: since(34, subdomain),
  });
  const [source, reference] = [field.at("dataSource"), field.at("dataSourceRef")];
  if (source.isSet && reference.isSet && !isSame(source, reference))
    field.fail("must have the same dataSource and dataSourceRef");
}
