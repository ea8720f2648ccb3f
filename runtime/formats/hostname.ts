import { utf8Length } from "../validate/metadata.js";
import type { Part } from "../validate/part.js";
import { formatCheck } from "./format.js";

const LONE_LABEL = /^[\d\p{L}\p{S}]-?[\d\p{L}\p{S}]*$/u;
const INNER_LABEL = /^(?!-)[-\d\p{L}\p{S}]+(?<!-)$/u;
const LAST_LABEL = /^\p{L}{2,}$/u;
const RFC_1123_LABEL = /^(?!-)[-a-z\d]{1,63}(?<!-)$/i;

export const hostnameFormat: Part = {
  check: formatCheck,
  formats: {
    hostname: {
      expected: "a host name such as example.com",
      custom: isServerHostname,
      plain: (text) => {
        const name = text.replace(/\.$/, "");
        return name.length <= 253 && name.split(".").every((label) => RFC_1123_LABEL.test(label));
      },
    },
  },
};

/** Symbols pass, while a name without dots may have a dash only as its second character. */
function isServerHostname(text: string): boolean {
  const labels = text.split(".");
  if (utf8Length(text) > 255 || labels.some((label) => utf8Length(label) > 63)) return false;
  const last = labels.pop() as string;
  return labels.length === 0
    ? LONE_LABEL.test(last)
    : LAST_LABEL.test(last) && labels.every((label) => INNER_LABEL.test(label));
}
