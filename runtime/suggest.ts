/** The candidate that a word is most likely a slip for, if any is close enough. Case, `-` and `_` count for nothing. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = simplify(word);
  let best: string | undefined;
  let limit = Math.min(3, Math.floor((typed.length + 1) / 4));
  for (const candidate of candidates) {
    const meant = simplify(candidate);
    if (Math.abs(meant.length - typed.length) > limit) continue;
    const distance = editDistance(typed, meant);
    if (distance > limit) continue;
    best = candidate;
    limit = distance - 1;
  }
  return best;
}

function simplify(word: string): string {
  return word.toLowerCase().replace(/[-_]/g, "");
}

/** How many insertions, deletions, replacements and swaps of neighbours turn one word into the other. */
function editDistance(from: string, to: string): number {
  let twoAbove: number[] = [];
  let above = [...Array(to.length + 1).keys()];
  for (let line = 0; line < from.length; line++) {
    const row = [line + 1];
    for (let column = 0; column < to.length; column++) {
      const isSwap = line > 0 && column > 0 && from[line] === to[column - 1] && from[line - 1] === to[column];
      const replaced = (above[column] as number) + (from[line] === to[column] ? 0 : 1);
      row.push(
        Math.min(
          replaced,
          (above[column + 1] as number) + 1,
          (row[column] as number) + 1,
          isSwap ? (twoAbove[column - 1] as number) + 1 : replaced,
        ),
      );
    }
    twoAbove = above;
    above = row;
  }
  return above[to.length] as number;
}
