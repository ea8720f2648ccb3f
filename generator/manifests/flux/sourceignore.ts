// The files of a repository that never reach Flux's controllers.
import { dirname, join, relative } from "node:path";
import ignore from "ignore";
import { globSync } from "tinyglobby";
import { isWithin, withSlashes } from "../../base/paths.js";
import { oncePerRepository } from "../repository.js";

const ALWAYS = ".git/ .gitignore .gitmodules .gitattributes".split(" ");
/** These count only for a source that has no rules of its own. */
const BY_DEFAULT = [
  "*.jpg *.jpeg *.gif *.png *.wmv *.flv *.tar.gz *.zip",
  ".github/ .circleci/ .travis.yml .gitlab-ci.yml appveyor.yml .drone.yml cloudbuild.yaml codeship-services.yml codeship-steps.yml",
  ".goreleaser.yml .sops.yaml .flux.yaml",
].flatMap((line) => line.split(" "));

/** Tells the files that the `.sourceignore` files below `top`, and then a source's own rules, hide. */
export const sourceIgnorer = oncePerRepository((repository, top: string, ownRules: string) => {
  const files = globSync("**/.sourceignore", {
    cwd: top,
    dot: true,
    ignore: ["**/.git", "**/node_modules"],
    followSymbolicLinks: false,
  });
  const texts = files
    .sort((a, b) => a.length - b.length)
    .map((file) => [dirname(join(top, file)), repository.textAt(join(top, file))] as const);
  const written = [...texts, [top, ownRules] as const].flatMap(([folder, text]) =>
    text
      .split(/\r?\n/)
      .filter((line) => line.trim() && !line.startsWith("#"))
      .map((line) => ({ folder, line })),
  );
  const standing = [...ALWAYS, ...(written.length > 0 ? [] : BY_DEFAULT)].map((line) => ({ folder: top, line }));
  // Unlike git, Flux lets a later rule bring back a file whose folder an earlier one hid, so each is matched by itself.
  const rules = [...standing, ...written].map(({ folder, line }) => ({
    folder,
    hides: !line.startsWith("!"),
    rule: ignore({ ignorecase: false }).add(line.replace(/^!/, "")),
  }));
  return (path: string): boolean =>
    rules.findLast(
      ({ folder, rule }) =>
        path !== folder && isWithin(path, folder) && rule.ignores(withSlashes(relative(folder, path))),
    )?.hides ?? false;
});
