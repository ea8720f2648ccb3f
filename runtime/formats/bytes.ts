/** The UTF-8 of a text, with a character for each byte. */
export function utf8Bytes(text: string): string {
  const escaped = encodeURIComponent(text.replace(/\p{Surrogate}/gu, "\ufffd"));
  return escaped.replace(/%(..)/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
}

/** Decodes what is known to be base64, to a character for each byte. */
export function fromBase64(text: string): string {
  const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  let [bytes, bits, count] = ["", 0, 0];
  for (const letter of text.replace(/[\r\n=]/g, "")) {
    bits = ((bits << 6) | alphabet.indexOf(letter)) & 0xffff;
    if ((count += 6) >= 8) bytes += String.fromCharCode((bits >> (count -= 8)) & 0xff);
  }
  return bytes;
}
