// A difference says what a change would do to each audience. Where it sits decides which of them it reaches.

import type { ChangeDetail, Doubt, Trait } from "./details.js";

export type DifferenceImpact = "breaks" | "unsure";

export interface Difference {
  detail: ChangeDetail;
  doubt?: Doubt;
  writers?: DifferenceImpact;
  readers?: DifferenceImpact;
  /** Some value that was refused is now accepted. */
  acceptsMore?: true;
  /** It changes no verdict and no type. */
  cosmetic?: true;
}

export function trait(name: Trait, has: boolean): ChangeDetail {
  return { type: "trait", trait: name, has };
}

export function cosmetic(detail: ChangeDetail): Difference {
  return { detail, cosmetic: true };
}

export function compatible(detail: ChangeDetail): Difference {
  return { detail };
}

/** More values are valid, and the generated type is the same. */
export function loosens(detail: ChangeDetail): Difference {
  return { detail, acceptsMore: true };
}

/** The generated type admits more, so a reader may meet a value that it does not handle. */
export function widens(detail: ChangeDetail): Difference {
  return { detail, acceptsMore: true, readers: "breaks" };
}

/** Something that could be written is now refused. */
export function narrows(detail: ChangeDetail): Difference {
  return { detail, writers: "breaks" };
}

export function mayNarrow(detail: ChangeDetail): Difference {
  return { detail, writers: "unsure" };
}

export function breaks(detail: ChangeDetail): Difference {
  return { detail, writers: "breaks", readers: "breaks" };
}

export function mayBreak(detail: ChangeDetail): Difference {
  return { detail, writers: "unsure", readers: "unsure" };
}

/** The difference, made unsure for writers when there is a reason to doubt it. */
export function unless(doubt: Doubt | undefined, difference: Difference): Difference {
  if (doubt === undefined || difference.writers) return difference;
  return { ...difference, doubt, writers: "unsure" };
}
