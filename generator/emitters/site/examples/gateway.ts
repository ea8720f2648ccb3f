// Examples of Gateway API, whose schemas require nothing of a route, not even a gateway or a backend.
import type { JsonObject } from "./values.js";

export const GATEWAY_GROUP = "gateway.networking.k8s.io";

const parentRefs = [{ name: "my-gateway" }];
const hostnames = ["example.com"];
const backendRefs = [{ name: "my-service", port: 8080 }];
const streamRoute = { spec: { parentRefs, rules: [{ backendRefs }] } };

/** By kind. One that a version's schema refuses is repaired, or else replaced. */
export const GATEWAY_EXAMPLES: Record<string, JsonObject> = {
  BackendTLSPolicy: {
    spec: {
      targetRefs: [{ group: "", kind: "Service", name: "my-service" }],
      validation: { hostname: "example.com", wellKnownCACertificates: "System" },
    },
  },
  GRPCRoute: {
    spec: { parentRefs, hostnames, rules: [{ matches: [{ method: { service: "example.Greeter" } }], backendRefs }] },
  },
  Gateway: {
    spec: { gatewayClassName: "my-gateway-class", listeners: [{ name: "http", protocol: "HTTP", port: 80 }] },
  },
  HTTPRoute: {
    spec: { parentRefs, hostnames, rules: [{ matches: [{ path: { type: "PathPrefix", value: "/" } }], backendRefs }] },
  },
  ReferenceGrant: {
    spec: {
      from: [{ group: GATEWAY_GROUP, kind: "HTTPRoute", namespace: "my-namespace" }],
      to: [{ group: "", kind: "Service" }],
    },
  },
  TCPRoute: streamRoute,
  TLSRoute: { spec: { hostnames, ...streamRoute.spec } },
  UDPRoute: streamRoute,
};
