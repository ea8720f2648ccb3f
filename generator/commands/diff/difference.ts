// A finding says what a change would do to each audience. Where it sits decides which of them it reaches.

export type Impact = "breaks" | "unsure";

export interface Finding {
  message: string;
  writers?: Impact;
  readers?: Impact;
  /** Some value that was refused is now accepted. */
  acceptsMore?: true;
  /** It changes no verdict and no type. */
  cosmetic?: true;
}

export function cosmetic(message: string): Finding {
  return { message, cosmetic: true };
}

export function compatible(message: string): Finding {
  return { message };
}

/** More values are valid, and the generated type is the same. */
export function loosens(message: string): Finding {
  return { message, acceptsMore: true };
}

/** The generated type admits more, so a reader may meet a value that it does not handle. */
export function widens(message: string): Finding {
  return { message, acceptsMore: true, readers: "breaks" };
}

/** Something that could be written is now refused. */
export function narrows(message: string): Finding {
  return { message, writers: "breaks" };
}

export function mayNarrow(message: string): Finding {
  return { message, writers: "unsure" };
}

export function breaks(message: string): Finding {
  return { message, writers: "breaks", readers: "breaks" };
}

export function mayBreak(message: string): Finding {
  return { message, writers: "unsure", readers: "unsure" };
}

/** The finding, made unsure for writers when there is a reason to doubt it. */
export function unless(doubt: string | undefined, finding: Finding): Finding {
  if (doubt === undefined || finding.writers) return finding;
  return { ...finding, message: `${finding.message}, and ${doubt}`, writers: "unsure" };
}
