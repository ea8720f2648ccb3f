import type { Cursor } from "./cursor.js";

const RELEASE_KEYS = [
  "gateway.networking.k8s.io/bundle-version",
  "cnrm.cloud.google.com/version",
  "operator.prometheus.io/version",
  "app.kubernetes.io/version",
];

/** The release that a CRD or an OpenAPI document states. */
export function releaseOf(document: Cursor): string | undefined {
  const metadata = document.at("metadata");
  const places = [
    ...RELEASE_KEYS.flatMap((key) => [metadata.at("annotations").at(key), metadata.at("labels").at(key)]),
    document.at("info").at("version"),
  ];
  // A build that was never stamped says "0.0.0-dev" or "unversioned".
  return places
    .map(({ value }) => value)
    .find((value): value is string => typeof value === "string" && /^v?(?!0\.0\.0)\d[\w.+-]{0,63}$/.test(value));
}
