import { fromBase64 } from "../formats/bytes.js";
import { isDnsLabel, isSubdomain, pathSegmentRule } from "../validate/metadata.js";
import type { Part } from "../validate/part.js";
import { asStored } from "./changes.js";
import type { Field } from "./field.js";
import { builtinKind } from "./kind.js";
import { always, each, oneOf, range, required, unique } from "./rules.js";
import { expect } from "./text.js";

const USAGES = `signing,digital signature,content commitment,key encipherment,key agreement,data encipherment,cert sign,crl sign,encipher only,decipher only,any,server auth,client auth,code signing,email protection,s/mime,ipsec end system,ipsec tunnel,ipsec user,timestamping,ocsp signing,microsoft sgc,netscape sgc`;

function signerName(field: Field): void {
  const test = (text: string): boolean => {
    const [domain = "", path = "", ...more] = text.split("/");
    return (
      more.length === 0 &&
      domain.includes(".") &&
      domain.split(".").every(isDnsLabel) &&
      path.split(".").every(isSubdomain)
    );
  };
  expect(field, { test, description: "a domain and a name, such as example.com/signer" });
  if (field.is("kubernetes.io/legacy-unknown")) field.fail("cannot be the legacy signer");
}

function request(field: Field): void {
  if (fromBase64(field.text).includes("-----BEGIN CERTIFICATE REQUEST-----"))
    field.warn("Unchecked", "its content and signature were not checked");
  else field.fail("must be a PEM certificate request, in base64");
}

/** The server keeps the stored spec, whatever an update says. */
export const certificateSigningRequest: Part = /* @__PURE__ */ builtinKind(
  () => ({
    spec: always(asStored, {
      request,
      signerName: [required, signerName],
      usages: [required, each(oneOf(...USAGES.split(","))), unique()],
      expirationSeconds: range(600),
    }),
  }),
  { name: pathSegmentRule },
);
