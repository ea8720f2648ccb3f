const MOST_CHARACTERS = 1_000_000;

/** Answers by key, for work that the schemas of a provider repeat many times. It starts afresh when full, to bound its memory. */
export class BoundedCache<Value> {
  private readonly values = new Map<string, Value>();
  private size = 0;

  get(key: string, make: () => Value): Value {
    const known = this.values.get(key);
    if (known !== undefined) return known;
    if (this.size > MOST_CHARACTERS) {
      this.values.clear();
      this.size = 0;
    }
    const value = make();
    this.values.set(key, value);
    this.size += key.length;
    return value;
  }
}
