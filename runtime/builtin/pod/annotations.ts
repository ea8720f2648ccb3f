// The annotations of a pod that the server reads.
import { quote } from "../../validate/run.js";
import type { Field } from "../field.js";
import { MAX_INT32 } from "../rules.js";
import { relativePath, shaped } from "../text.js";

const APP_ARMOR = "container.apparmor.security.beta.kubernetes.io/";
const SECCOMP =
  /^(seccomp\.security\.alpha\.kubernetes\.io\/pod$|container\.seccomp\.security\.alpha\.kubernetes\.io\/)/;

/** Takes a Pod or a template. */
export function podAnnotations(pod: Field): void {
  const spec = pod.at("spec");
  for (const entry of pod.at("metadata.annotations").entries) {
    const key = String(entry.step);
    if (key === "controller.kubernetes.io/pod-deletion-cost") {
      const cost = /^(0|-\d+|[1-9]\d*)$/.test(entry.text) ? Number(entry.text) : NaN;
      if (!(cost <= MAX_INT32 && cost >= -MAX_INT32 - 1)) entry.reject("must be an integer of 32 bits");
    } else if (key === "kubernetes.io/config.mirror" && !spec.at("nodeName").isGiven) {
      entry.fail("marks a mirror pod, which needs a nodeName");
    } else if (SECCOMP.test(key)) {
      const form = shaped(
        /^(runtime\/default$|docker\/default$|unconfined$|localhost\/(?!\/))/,
        "runtime/default, unconfined or localhost/<path>",
      );
      entry.check(form, relativePath);
      if (!entry.isGiven) entry.fail("must name a profile");
    } else if (key.startsWith(APP_ARMOR)) {
      const name = key.slice(APP_ARMOR.length);
      const all = ["containers", "initContainers"].flatMap((list) => spec.at(list).items);
      const owner = all.find((container) => container.at("name").is(name));
      if (owner) agreeing(owner.at("securityContext.appArmorProfile"), entry.text);
      else entry.fail(`the pod has no container ${quote(name)}`);
      entry.check(
        shaped(/^(runtime\/default$|unconfined$|localhost\/)/, "runtime/default, unconfined or localhost/<name>"),
      );
    }
  }
}

function agreeing(profile: Field, annotation: string): void {
  const type = profile.at("type");
  const spelt = type.is("Localhost")
    ? `localhost/${profile.at("localhostProfile").text}`
    : type.is("Unconfined")
      ? "unconfined"
      : "runtime/default";
  if (profile.isSet && spelt !== annotation)
    type.fail("must agree with the container's AppArmor annotation", "Forbidden");
}
