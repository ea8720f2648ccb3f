// Decides which value each comment of a document is about.

import { append } from "../../base/lists.js";
import { lastAtOrBefore } from "../../../runtime/yaml/source.js";
import type { Outline, Span } from "../../documents/outline.js";
import { lineStart, scanComments, type Comment } from "./comment-scan.js";
import { lineComment } from "./text.js";

/** On the lines above a value; after the bracket that opens it; at the end of its line; on the lines below it. */
export type CommentSlot = "above" | "opening" | "trailing" | "below";

interface CommentedNode {
  place: Span;
  parent: CommentedNode | undefined;
}

interface Attached extends Comment {
  slot: CommentSlot;
}

/** A commented-out item, or an indented line of one. */
const ITEM_TEXT = /^\s*-\s|^ {2,}[\w-]/;

/** The comments of one document, as lines of code. Each can be taken once, so an alias does not repeat those of its anchor. */
export class Comments {
  private readonly attached = new Map<Span, Attached[]>();
  private readonly skeleton: string;
  private readonly root: CommentedNode;
  /** In the order of the text, parents first. */
  private readonly nodes: CommentedNode[];

  constructor(outline: Outline) {
    const { comments, skeleton } = scanComments(outline.source);
    this.skeleton = skeleton;
    this.root = { place: outline.root, parent: undefined };
    this.nodes = comments.length ? nodesWithin(this.root, new Set()).sort((a, b) => a.place.start - b.place.start) : [];
    const starts = this.nodes.map(({ place }) => place.start);
    for (const comment of comments) {
      const index = lastAtOrBefore(starts, comment.offset);
      const [{ place }, slot] = this.ownerOf(comment, this.nodes[index], this.nodes[index + 1]);
      append(this.attached, place, { ...comment, slot });
    }
  }

  take(place: Span | undefined, slot: CommentSlot): string[] {
    const all = (place && this.attached.get(place)) ?? [];
    if (place && all.length)
      this.attached.set(
        place,
        all.filter((comment) => comment.slot !== slot),
      );
    return all.filter((comment) => comment.slot === slot).flatMap(linesOf);
  }

  /** All that is left at and within a place, in the order of the text. */
  takeRest(place: Span | undefined): string[] {
    if (!place || this.attached.size === 0) return [];
    const places = nodesWithin({ place, parent: undefined }, new Set()).map((node) => node.place);
    const rest = places.flatMap((inner) => this.attached.get(inner) ?? []);
    for (const inner of places) this.attached.delete(inner);
    return rest.sort((a, b) => a.offset - b.offset).flatMap(linesOf);
  }

  private ownerOf(
    comment: Comment,
    previous: CommentedNode | undefined,
    next: CommentedNode | undefined,
  ): [CommentedNode, CommentSlot] {
    if (!previous) return [this.root, "above"];
    const owner = this.outsideClosedBrackets(previous, comment.offset);
    const opensNext = next !== undefined && next.parent === owner;
    if (/[^\s-]/.test(comment.lead)) return [owner, opensNext ? "opening" : "trailing"];

    // A comment that is indented further than what follows it closes the block before it.
    const column = comment.lead.length;
    const item = ITEM_TEXT.test(comment.text) ? this.itemAt(column, owner) : undefined;
    // A commented-out last item stays in its list, though the dashes are level with the next key.
    if (item && !opensNext && next?.parent !== item.parent) return [item, "below"];
    const belongsToNext = next && (opensNext || comment.lead.includes("-") || column <= this.columnOf(next));
    if (belongsToNext) return [next, "above"];
    let block = owner;
    while (block.parent && this.columnOf(block) > column) block = block.parent;
    return [block, "below"];
  }

  /** The item, at or around a node, whose dash is in a column. */
  private itemAt(column: number, node: CommentedNode | undefined): CommentedNode | undefined {
    if (!node || this.columnOf(node) < column) return undefined;
    const hasDash = this.skeleton[this.startOf(node)] === "-";
    return hasDash && this.columnOf(node) === column ? node : this.itemAt(column, node.parent);
  }

  /** After `[a, b]`, a comment is about the list, and not about `b`. */
  private outsideClosedBrackets(previous: CommentedNode, offset: number): CommentedNode {
    let owner = previous;
    let depth = 0;
    for (const character of this.skeleton.slice(previous.place.start, offset)) {
      if ("[{".includes(character)) depth++;
      else if ("]}".includes(character) && --depth < 0) [owner, depth] = [owner.parent ?? owner, 0];
    }
    return owner;
  }

  private columnOf(node: CommentedNode): number {
    const offset = this.startOf(node);
    return offset - lineStart(this.skeleton, offset);
  }

  /** The offset of a key, or of the dash before an item. */
  private startOf({ place, parent }: CommentedNode): number {
    let offset = place.start;
    // An item and its first key start at the same offset, and the dash is the item's.
    if (parent?.place.start !== place.start) {
      let before = offset - 1;
      while (/\s/.test(this.skeleton[before] ?? "")) before--;
      if (parent && this.skeleton[before] === "-") offset = before;
    }
    return offset;
  }
}

/** An empty line is kept where it sets a comment apart from what follows. */
function linesOf({ text, slot, endsParagraph }: Attached): string[] {
  return slot === "above" && endsParagraph ? [lineComment(text), ""] : [lineComment(text)];
}

function nodesWithin(node: CommentedNode, seen: Set<Span>): CommentedNode[] {
  if (seen.has(node.place)) return [];
  seen.add(node.place);
  const children = [...(node.place.children?.values() ?? [])];
  return [node, ...children.flatMap((place) => nodesWithin({ place, parent: node }, seen))];
}
