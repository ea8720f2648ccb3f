/** Whether a text is a day that exists, as YYYY-MM-DD. */
export function isDate(text: string): boolean {
  if (!/^\d{4}-\d\d-\d\d$/.test(text)) return false;
  // A day beyond the end of its month rolls over.
  return new Date(text).getUTCDate() === Number(text.slice(8));
}

/** Whether Go decodes a text as a time. */
export function isTimestamp(text: string): boolean {
  const time = /^T([01]?\d|2[0-3]):[0-5]\d:[0-5]\d([.,]\d+)?(Z|[+-]([01]\d|2[0-4]):([0-5]\d|60))$/;
  return time.test(text.slice(10)) && isDate(text.slice(0, 10));
}
