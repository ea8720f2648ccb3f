# A sample written for crd-gen, after the OpenAPI document of Kubernetes 1.25.
# Upstream is the authority: generate from its schemas for real use.
openapi: 3.0.0
info: { title: Kubernetes, version: v1.25.3 }
paths:
  /apis/networking.k8s.io/v1alpha1/clustercidrs:
    get:
      x-kubernetes-action: list
      x-kubernetes-group-version-kind: &kind { group: networking.k8s.io, version: v1alpha1, kind: ClusterCIDR }
      responses:
        "200":
          description: Every ClusterCIDR.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/io.k8s.api.networking.v1alpha1.ClusterCIDRList" }
    post:
      x-kubernetes-action: post
      x-kubernetes-group-version-kind: *kind
      responses:
        "201": &one
          description: The ClusterCIDR.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/io.k8s.api.networking.v1alpha1.ClusterCIDR" }
  /apis/networking.k8s.io/v1alpha1/clustercidrs/{name}:
    parameters:
      - { name: name, in: path, required: true, schema: { type: string } }
    get:
      x-kubernetes-action: get
      x-kubernetes-group-version-kind: *kind
      responses: { "200": *one }
components:
  schemas:
    io.k8s.api.networking.v1alpha1.ClusterCIDR:
      description: A range of pod addresses, from which each matching node gets a block of its own.
      type: object
      x-kubernetes-group-version-kind: [*kind]
      properties:
        apiVersion: { type: string }
        kind: { type: string }
        metadata: { $ref: "#/components/schemas/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta" }
        spec: { $ref: "#/components/schemas/io.k8s.api.networking.v1alpha1.ClusterCIDRSpec" }
    io.k8s.api.networking.v1alpha1.ClusterCIDRList:
      description: A page of ClusterCIDRs.
      type: object
      x-kubernetes-group-version-kind: [{ group: networking.k8s.io, version: v1alpha1, kind: ClusterCIDRList }]
      required: [items]
      properties:
        apiVersion: { type: string }
        kind: { type: string }
        metadata: { $ref: "#/components/schemas/io.k8s.apimachinery.pkg.apis.meta.v1.ListMeta" }
        items:
          type: array
          items: { $ref: "#/components/schemas/io.k8s.api.networking.v1alpha1.ClusterCIDR" }
    io.k8s.api.networking.v1alpha1.ClusterCIDRSpec:
      description: The ranges, and the nodes that draw on them.
      type: object
      required: [perNodeHostBits]
      properties:
        ipv4: { type: string, description: "The IPv4 range, such as `10.0.0.0/8`. This field is immutable." }
        ipv6: { type: string, description: "The IPv6 range, such as `fd00:1::/64`. This field is immutable." }
        nodeSelector:
          description: The nodes that may use the ranges. Without it, all may. This field is immutable.
          allOf: [{ $ref: "#/components/schemas/io.k8s.api.core.v1.NodeSelector" }]
        perNodeHostBits:
          description: The size of each node's block. 8 bits make 256 addresses. This field is immutable.
          type: integer
          format: int32
    io.k8s.api.core.v1.NodeSelector:
      description: Picks nodes.
      type: object
      required: [nodeSelectorTerms]
      properties:
        nodeSelectorTerms:
          description: The ways in which a node can qualify.
          type: array
          items: { $ref: "#/components/schemas/io.k8s.api.core.v1.NodeSelectorTerm" }
    io.k8s.api.core.v1.NodeSelectorTerm:
      description: One way in which a node can qualify.
      type: object
      properties:
        matchExpressions:
          description: Tests of the node's labels.
          type: array
          items: { $ref: "#/components/schemas/io.k8s.api.core.v1.NodeSelectorRequirement" }
        matchFields:
          description: Tests of the node's fields.
          type: array
          items: { $ref: "#/components/schemas/io.k8s.api.core.v1.NodeSelectorRequirement" }
    io.k8s.api.core.v1.NodeSelectorRequirement:
      description: A test of one label or field.
      type: object
      required: [key, operator]
      properties:
        key: { type: string, description: The label or field. }
        operator:
          description: How it is compared with `values`.
          type: string
          enum: [In, NotIn, Exists, DoesNotExist, Gt, Lt]
        values: { type: array, items: { type: string }, description: What it is compared with. }
    io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta:
      description: What every stored object has. crd-gen supplies the full type.
      type: object
      properties:
        name: { type: string }
    io.k8s.apimachinery.pkg.apis.meta.v1.ListMeta:
      description: What every list has. crd-gen supplies the full type.
      type: object
      properties:
        resourceVersion: { type: string }
