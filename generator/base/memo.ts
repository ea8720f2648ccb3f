const MOST_CHARACTERS = 4_000_000;

/** Answers by key, for work that the schemas of a provider repeat many times. It starts afresh when full, to bound its memory. */
export class BoundedCache<Value> {
  private readonly values = new Map<string, Value>();
  private size = 0;

  find(key: string): Value | undefined {
    return this.values.get(key);
  }

  get(key: string, make: (key: string) => Value): Value {
    const known = this.values.get(key);
    if (known !== undefined) return known;
    if (this.size > MOST_CHARACTERS) {
      this.values.clear();
      this.size = 0;
    }
    const value = make(key);
    this.values.set(key, value);
    this.size += key.length;
    return value;
  }
}

/** A function of a text that does its work once for each distinct text. Its callers share what it returns. */
export function perText<Value>(work: (text: string) => Value): (text: string) => Value {
  const cache = new BoundedCache<Value>();
  return (text) => cache.get(text, work);
}

const copies = new BoundedCache<string>();

/**
 * The one copy of a text. A provider has each description about twenty times, and a cache finds the same copy again
 * without reading it. Unlike a substring, a copy does not keep its whole file in memory.
 */
export function intern(text: string): string {
  return copies.find(text) ?? copies.get(JSON.parse(JSON.stringify(text)) as string, (copy) => copy);
}
