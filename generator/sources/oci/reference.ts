import { InputError } from "../../base/errors.js";

/** A Helm chart or a Crossplane package in a registry. */
export interface OciLocation {
  type: "oci";
  host: string;
  repository: string;
  tag: string | undefined;
  digest: string | undefined;
}

export const DIGEST = /^sha256:[\da-f]{64}$/;
const REFERENCE =
  /^oci:\/\/((?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?)\/([a-z\d][a-z\d._/-]*)(?::(\w[\w.+-]*))?(?:@(sha256:[\da-f]{64}))?$/;

export function parseOci(input: string): OciLocation {
  const [, host, repository, tag, digest] = REFERENCE.exec(input) ?? [];
  if (host && repository && !repository.includes("..") && URL.canParse(`https://${host}`)) {
    return { type: "oci", host, repository, tag, digest };
  }
  throw new InputError("does not name a chart or a package in a registry", {
    file: input.replace(/^oci:\/\/.*@(?!sha256:)/s, "oci://"),
    hint: "Write it as oci://host/name:tag or oci://host/name@sha256:…, and sign in with `docker login`.",
  });
}

export function formatOci({ host, repository, tag, digest }: OciLocation): string {
  return `oci://${host}/${repository}${tag ? `:${tag}` : ""}${digest ? `@${digest}` : ""}`;
}
