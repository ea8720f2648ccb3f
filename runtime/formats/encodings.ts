import type { Part } from "../validate/part.js";
import { formatCheck } from "./format.js";

const UUID = /^[\da-f]{8}-?[\da-f]{4}-?([\da-f])[\da-f]{3}-?([\da-f])[\da-f]{3}-?[\da-f]{12}$/i;
const RGB = /^rgb\(([^,]*),([^,]*),([^,]*)\)$/;
const RGB_CHANNEL = /^[\t\n\f\r ]*(?:0|[1-9]\d{0,2})[\t\n\f\r ]*$/;

export const byteFormat: Part = {
  check: formatCheck,
  formats: {
    byte: {
      expected: "base64 text, with its padding",
      custom: (text) => text !== "" && isBase64(text),
      builtin: (text) => isBase64(text.replace(/[\r\n]/g, "")),
      plain: isBase64,
    },
  },
};

export const identifierFormats: Part = {
  check: formatCheck,
  formats: {
    uuid: { expected: "a UUID", custom: (text) => UUID.test(text) },
    uuid3: { expected: "a version 3 UUID", custom: (text) => isUuid(text, /^3/) },
    uuid4: { expected: "a version 4 UUID", custom: (text) => isUuid(text, /^4[89ab]/i) },
    uuid5: { expected: "a version 5 UUID", custom: (text) => isUuid(text, /^5[89ab]/i) },
    bsonobjectid: { expected: "24 hexadecimal digits", custom: (text) => /^[\da-f]{24}$/i.test(text) },
  },
};

export const colorFormats: Part = {
  check: formatCheck,
  formats: {
    hexcolor: { expected: "a color such as #1a2b3c", custom: (text) => /^#?(?:[\da-f]{3}){1,2}$/i.test(text) },
    rgbcolor: { expected: "a color such as rgb(0, 128, 255)", custom: isRgbColor },
  },
};

/** Every text is a password. The format still counts, because naming one changes the server's type check. */
export const passwordFormat: Part = {
  check: formatCheck,
  formats: { password: { expected: "a string", custom: () => true } },
};

function isBase64(text: string): boolean {
  return text.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(text);
}

function isUuid(text: string, versionAndVariant: RegExp): boolean {
  return versionAndVariant.test(UUID.exec(text)?.slice(1).join("") ?? "");
}

function isRgbColor(text: string): boolean {
  const channels = RGB.exec(text)?.slice(1);
  return channels?.every((channel) => RGB_CHANNEL.test(channel) && Number(channel) <= 255) ?? false;
}
