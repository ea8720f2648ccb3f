/** An amount with its noun, such as "1 kind" or "1,024 kinds". */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  // `toLocaleString` would load the locale data, which a short run notices.
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ",")} ${amount === 1 ? noun : plural}`;
}
