/** Unicode's white space. JavaScript's own `trim` also takes U+FEFF, and leaves U+0085. */
const SPACE = /\p{White_Space}/u;

export function trimSpace(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && SPACE.test(text.charAt(start))) start++;
  while (start < end && SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

/** UTF-8, a character for each byte. */
export function encodeUtf8(text: string): string {
  return text.replace(/[^\0-\x7f]+/g, (run) => percentDecode(encodeURIComponent(run.replace(/\p{Cs}/gu, "\ufffd"))));
}

/** Undefined when the bytes are not UTF-8. */
export function decodeUtf8(bytes: string): string | undefined {
  try {
    return decodeURIComponent(bytes.replace(/[%\x80-\xff]/g, (byte) => `%${hexOf(byte)}`));
  } catch {
    return undefined;
  }
}

/** Turns each `%xx` into the byte that it stands for. */
export function percentDecode(text: string): string {
  return text.replace(/%([\da-f]{2})/gi, (_, digits: string) => String.fromCharCode(parseInt(digits, 16)));
}

export function hexOf(byte: string): string {
  return byte.charCodeAt(0).toString(16).padStart(2, "0");
}

/** The short escape that a character has in a quoted string, if any. */
export function backslashed(character: string): string | undefined {
  const letter = 'abfnrtv\\"'['\x07\b\f\n\r\t\v\\"'.indexOf(character)];
  return letter && `\\${letter}`;
}
