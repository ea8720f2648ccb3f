// API priority and fairness.
import type { Part } from "../validate/part.js";
import type { Field, FieldRule } from "./field.js";
import { builtinKind } from "./kind.js";
import {
  always,
  choice,
  each,
  eachWithin,
  forbidden,
  ifZero,
  needed,
  nonNegative,
  oneOf,
  range,
  required,
  someOf,
  when,
  wildcardAlone,
} from "./rules.js";
import { dnsLabel, shaped, subdomain } from "./text.js";

/** A field that belongs to one value of its sibling. */
function onlyFor(sibling: string, value: string, rule: FieldRule): FieldRule {
  return (field) => {
    const why = `${sibling} is ${value}`;
    field.check(
      when(field.parent.at(sibling).is(value), [needed(`when the ${why}`), rule], forbidden(`unless the ${why}`)),
    );
  };
}

function unlessWildcard(rule: FieldRule): FieldRule {
  return (field) => {
    if (!field.is("*")) field.check(rule);
  };
}

function flowRule(field: Field): void {
  const subject = {
    kind: choice("ServiceAccount", "User", "Group"),
    serviceAccount: onlyFor("kind", "ServiceAccount", {
      name: [required, unlessWildcard(subdomain)],
      namespace: [required, dnsLabel],
    }),
    user: onlyFor("kind", "User", { name: required }),
    group: onlyFor("kind", "Group", { name: required }),
  };
  const list = [required, wildcardAlone];
  const verbs = [
    list,
    eachWithin(oneOf("get", "list", "create", "update", "delete", "deletecollection", "patch", "watch", "proxy", "*")),
  ];
  const resourceRule = (rule: Field): void => {
    const namespaces = [
      when(!rule.at("clusterScope").isGiven, needed("unless clusterScope is true")),
      wildcardAlone,
      each(required, unlessWildcard(dnsLabel)),
    ];
    rule.check({ verbs, apiGroups: list, resources: list, namespaces });
  };
  const url = unlessWildcard(
    shaped(/^(\/[^/* ]+)*(\/\*?)?$/, `a path with no spaces or empty steps, and "*" only as its last step`),
  );
  field.check(someOf("resourceRules", "nonResourceRules"), {
    subjects: [required, each(subject)],
    resourceRules: each(resourceRule),
    nonResourceRules: each({ verbs, nonResourceURLs: [list, each(required, url)] }),
  });
}

export const flowSchema: Part = /* @__PURE__ */ builtinKind((object) => ({
  spec: always({
    matchingPrecedence: [ifZero(1000), range(object.at("metadata.name").is("exempt") ? 1 : 2, 10000)],
    distinguisherMethod: { type: choice("ByUser", "ByNamespace") },
    priorityLevelConfiguration: always({ name: [required, subdomain] }),
    rules: each(flowRule),
  }),
}));

function queuing(field: Field): void {
  field.check({ queues: [ifZero(64), range(1, 10_000_000)], queueLengthLimit: [ifZero(50), range(1)] });
  const queues = field.at("queues").number;
  // A hand is dealt from a hash of 60 bits.
  field.check({
    handSize: [ifZero(8), range(1, queues > 0 ? Math.min(queues, Math.floor(60 / Math.log2(queues))) : Infinity)],
  });
}

export const priorityLevelConfiguration: Part = /* @__PURE__ */ builtinKind((object) => {
  const isExempt = object.at("metadata.name").is("exempt");
  const shares = { nominalConcurrencyShares: nonNegative, lendablePercent: range(0, 100) };
  const limitResponse = always({ type: choice("Queue", "Reject"), queuing: onlyFor("type", "Queue", queuing) });
  return {
    spec: always({
      type: choice(isExempt ? "Exempt" : "Limited"),
      limited: onlyFor("type", "Limited", { ...shares, borrowingLimitPercent: nonNegative, limitResponse }),
      exempt: when(isExempt, shares, forbidden("unless the type is Exempt")),
    }),
  };
});
