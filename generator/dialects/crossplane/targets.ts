import type { GroupKind } from "../../model/facts.js";
import { hasFields, isUnder, type FieldSite } from "../dialect.js";

/** Upjet writes this from the settings of the resolver itself, so it can be trusted. */
const GENERATED_PHRASING = /^References? to (?:an? )?(\w+) in (\w+)\b/;
const FREE_PHRASING = /\b[Rr]eferences? (?:to )?(?:an? |the )?(?!to\b)([A-Za-z]\w+)/;

/** What a field's name adds to the name of the kind that it points at. */
const ATTRIBUTE = /(?:id|identifier|arn|name)?s?refs?$/;

/**
 * Targets in provider-aws, whose prose is often pasted from another field, by the end of a field's name less its
 * attribute. A kind of that name in the same group comes first.
 */
const AWS_FACTS: [ending: RegExp, service: string, kind: string][] = [
  [/^instancerole$/, "iam", "InstanceProfile"],
  [/role$|^deliverlogspermission$/, "iam", "Role"],
  [/^iamuser$/, "iam", "User"],
  [/kms(?:master)?key$|^targetkey$/, "kms", "Key"],
  [/securitygroup$/, "ec2", "SecurityGroup"],
  [/subnet$/, "ec2", "Subnet"],
  [/vpc$/, "ec2", "VPC"],
  [/allocation$/, "ec2", "Address"],
  [/bucket(?:logdestination)?$/, "s3", "Bucket"],
  [/eventqueue$|^deadlettertarget$/, "sqs", "Queue"],
  [/^lambda$/, "lambda", "Function"],
  [/topic$/, "sns", "Topic"],
  [/^filesystem$/, "efs", "FileSystem"],
  [/^targetgroup$/, "elbv2", "TargetGroup"],
  [/^certificateauthority$/, "acmpca", "CertificateAuthority"],
  [/^dbsubnetgroup$/, "database", "DBSubnetGroup"],
  [/^zone$/, "route53", "HostedZone"],
];

/** The kinds with these names in the provider's own group, such as `aws.crossplane.io`. */
export function providerKinds({ definition, kinds }: FieldSite, names: string[]): GroupKind[] {
  const groups = [definition.group, providerOf(definition.group)];
  return names.flatMap((name) => kinds.named(name)).filter(({ group }) => groups.includes(group));
}

export function targetsOf({ field, object, definition, kinds }: FieldSite): GroupKind[] {
  const provider = providerOf(definition.group);
  const description = field.type.description?.replace(/\s+/g, " ") ?? "";
  const inGroup = (group: string, name: string): GroupKind[] =>
    kinds.named(name).filter((candidate) => candidate.group === group);

  const [, kind, service] = GENERATED_PHRASING.exec(description) ?? [];
  if (kind && service) {
    // Some providers keep a few kinds in their own group, which the prose calls by its first label.
    return inGroup(provider.startsWith(`${service}.`) ? provider : `${service}.${provider}`, kind);
  }

  const stem = field.name.toLowerCase().replace(ATTRIBUTE, "");
  const byName = [field.name.replace(/Refs?$/, ""), stem].flatMap((name) => inGroup(definition.group, name));
  if (byName.length > 0) return byName.slice(0, 1);

  const fact = provider === "aws.crossplane.io" ? AWS_FACTS.find(([ending]) => ending.test(stem)) : undefined;
  if (fact) {
    const target = { group: `${fact[1]}.${provider}`, kind: fact[2] };
    // Releases from before `policy` had other names for these kinds, and several groups have a DBSubnetGroup.
    const isCertain = hasFields(object, "policy") && target.kind !== "DBSubnetGroup";
    return isCertain ? [target] : inGroup(target.group, target.kind);
  }

  // Hand-written prose counts only where the field's name agrees with it, or says nothing.
  const noun = FREE_PHRASING.exec(description)?.[1]?.toLowerCase() ?? "";
  const name = [noun, noun.replace(/s$/, "")].find((word) => stem.endsWith(word) || ["", "version"].includes(stem));
  if (!name) return [];
  const own = inGroup(definition.group, name);
  const anywhere = kinds.named(name).filter(({ group }) => isUnder(group, provider));
  return own.length > 0 ? own : anywhere.length === 1 ? anywhere : [];
}

/** A provider has a group for each service: `compute.gcp.m.upbound.io` belongs to `gcp.m.upbound.io`. */
function providerOf(group: string): string {
  const parent = group.slice(group.indexOf(".") + 1);
  return /^(?:m\.)?[^.]+\.[^.]+$/.test(parent) ? group : parent;
}
