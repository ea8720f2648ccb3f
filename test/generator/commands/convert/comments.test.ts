import { expect, test } from "@jest/globals";
import { COMPUTE, convertText, manifest, stream } from "./support.js";

const COMMENTED = `# Licence
---
# A heading

# About the widget
apiVersion: example.com/v1 # on apiVersion
kind: Widget
metadata:
  # above a key
  name: web # after a value
spec: # after a key
  text: | # after a block header
    #!/bin/sh
    echo a # text
  tags: [a, "b # text"] # after a flow list
  parts:
  # above an item
  - name: a
    size: 1
    # ends the item
  - # after a dash
    name: b
  settings: &shared
    "k #1": v # in an anchor
  free:
    copy: *shared # after an alias
    list:
      - a # after an item
      #between items
      - b
# ends the document
---
# Ends the file
`;

const EXPECTED = `import { Widget } from "./generated/example.com/v1/Widget.js";

// Licence

// A heading

// About the widget
// on apiVersion
export const webWidget = Widget.create({
  metadata: {
    // above a key
    name: "web", // after a value
  },
  spec: {
    // after a key
    text: \`#!/bin/sh
echo a # text
\`, // after a block header
    tags: ["a", "b # text"], // after a flow list
    parts: [
      // above an item
      {
        name: "a",
        size: 1,
        // ends the item
      },
      // after a dash
      { name: "b" },
    ],
    settings: {
      "k #1": "v", // in an anchor
    },
    free: {
      copy: { "k #1": "v" }, // after an alias
      list: [
        "a", // after an item
        // between items
        "b",
      ],
    },
  },
  // ends the document
});

// Ends the file

export default [webWidget];
`;

test.each([
  ["LF", COMMENTED],
  ["CRLF and a byte order mark", `\uFEFF${COMMENTED.replaceAll("\n", "\r\n")}`],
])("comments keep their places, with %s", async (_name, yaml) => {
  expect((await convertText(yaml)).code).toBe(EXPECTED);
});

test("a commented-out last item stays in its list", async () => {
  const { code } = await convertText(
    manifest(
      "a",
      "spec:\n  tags:\n  - a\n  # - b\n  parts:\n  - name: c\n  # - name: d\n  #   size: 2\n  # about size\n  size: 1",
    ),
  );
  expect(code).toContain(`
    tags: [
      "a",
      // - b
    ],
    parts: [
      { name: "c" },
      // - name: d
      //   size: 2
    ],
    // about size
    size: 1,
`);
});

test("those of a List go with its items", async () => {
  const item = (name) =>
    `# about ${name}\n- apiVersion: example.com/v1\n  kind: Widget\n  metadata: { name: ${name} }\n`;
  const { code } = await convertText(`# the list\napiVersion: v1\nkind: List\nitems:\n${item("a")}${item("b")}`);
  expect(code.match(/^(?:\/\/ .*|export const \w+)/gm)).toEqual([
    "// the list",
    "// about a",
    "export const aWidget",
    "// about b",
    "export const bWidget",
  ]);
});

test("those within a reference that becomes a call move above it", async () => {
  const router = manifest("r", "spec:\n  networkRef:\n    name: main # shared", {
    kind: "ComputeRouter",
    apiVersion: COMPUTE,
  });
  const { code } = await convertText(
    stream(router, manifest("main", "", { kind: "ComputeNetwork", apiVersion: COMPUTE })),
  );
  expect(code).toContain("    // shared\n    networkRef: refTo(mainComputeNetwork),\n");
});

test("one that a tool would obey stays text", async () => {
  const { code } = await convertText(
    manifest("a", "# @ts-ignore\n# prettier-ignore\n#/ <reference lib='dom' />\n# a\u2028b\nspec: {}"),
  );
  expect(code.match(/\/\/.*/g)).toEqual([
    "// # @ts-ignore",
    "// # prettier-ignore",
    "// # / <reference lib='dom' />",
    "// a b",
  ]);
});
