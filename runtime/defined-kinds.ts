/** Where the server has a kind. */
export interface ApiResource {
  apiVersion: string;
  kind: string;
  plural: string;
  scope: string;
}

/** The kinds that the program holds, by `apiVersion` and `kind`. The client finds an object's path here. */
export const definedKinds = /* @__PURE__ */ new Map<string, ApiResource>();
