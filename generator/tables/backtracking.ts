import type { AST } from "@eslint-community/regexpp";
import type { PatternStep } from "../../runtime/schema.js";
import { cached } from "../base/lists.js";
import { regexpp } from "../base/on-demand.js";

/** The steps of an ECMA-262 pattern, for runtime/validate/parts/backtracking.ts. */
export function stepsOf(pattern: AST.Pattern): PatternStep[] {
  const steps: PatternStep[] = [];
  const registers = new Map<AST.Node, number>();
  /** Each group and each repeat has two. */
  const registerOf = (node: AST.Node): number => cached(registers, node, () => 2 * registers.size);
  /** Adds a step that needs the address after what `emitBody` adds. */
  const around = (emitBody: () => void, stepFor: (end: number) => PatternStep): void => {
    const address = steps.push(["match"]) - 1;
    emitBody();
    steps[address] = stepFor(steps.length);
  };

  function emitAlternatives([first, ...others]: AST.Alternative[], isBackward: boolean): void {
    const emitFirst = (): void => {
      const elements = first?.elements ?? [];
      for (const element of isBackward ? elements.toReversed() : elements) emit(element, isBackward);
    };
    if (others.length === 0) return emitFirst();
    around(emitFirst, (end) => ["either", end + 1]);
    around(
      () => emitAlternatives(others, isBackward),
      (end) => ["jump", end],
    );
  }

  function emitRepeat(node: AST.Quantifier, isBackward: boolean): void {
    const counter = registerOf(node);
    const start = steps.push(["clear", counter]);
    const emitRound = (): void => {
      steps.push(["mark", counter + 1]);
      regexpp().visitRegExpAST(node, {
        onCapturingGroupEnter: (group) => steps.push(["clear", registerOf(group)], ["clear", registerOf(group) + 1]),
      });
      emit(node.element, isBackward);
      steps.push(["again", counter, node.min, start]);
    };
    around(emitRound, (end) => ["repeat", counter, node.min, node.max === Infinity ? -1 : node.max, node.greedy, end]);
  }

  function emit(node: AST.Element, isBackward: boolean): void {
    if (node.type === "Group") emitAlternatives(node.alternatives, isBackward);
    else if (node.type === "Quantifier") emitRepeat(node, isBackward);
    else if (node.type === "CapturingGroup") {
      steps.push(["mark", registerOf(node) + Number(isBackward)]);
      emitAlternatives(node.alternatives, isBackward);
      steps.push(["mark", registerOf(node) + Number(!isBackward)]);
    } else if (node.type === "Backreference") {
      steps.push(["same", registerOf([node.resolved].flat()[0] as AST.Node), isBackward]);
    } else if (node.type === "Assertion" && (node.kind === "lookahead" || node.kind === "lookbehind")) {
      const emitBody = (): void => {
        emitAlternatives(node.alternatives, node.kind === "lookbehind");
        steps.push(["match"]);
      };
      around(emitBody, (end) => ["look", end, node.negate]);
    } else {
      // Apart from its pattern, an escape such as `\1` could mean something else.
      const source = node.type === "Character" ? escaped(node.value) : node.raw;
      steps.push(["atom", isBackward ? `(?<=(${source}))` : source]);
    }
  }

  emitAlternatives(pattern.alternatives, false);
  return [...steps, ["match"]];
}

function escaped(character: number): string {
  return character > 0xffff ? `\\u{${character.toString(16)}}` : `\\u${character.toString(16).padStart(4, "0")}`;
}
