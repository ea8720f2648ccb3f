apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: workerpools.platform.example.com
spec:
  group: platform.example.com
  scope: Cluster
  names: { kind: WorkerPool, plural: workerpools }
  versions:
    - name: v1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [cluster]
              properties:
                cluster: { type: string }
                region: { type: string, default: eu-west-1 }
                size: { type: integer, minimum: 1, default: 3 }
                spot: { type: boolean }
