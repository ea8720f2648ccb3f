# A sample written for crd-gen, after Config Connector 1.155.
# Upstream is the authority: generate from its schemas for real use.
# It has only some of the fields, and is here as the target of references.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: computehttphealthchecks.compute.cnrm.cloud.google.com
spec:
  group: compute.cnrm.cloud.google.com
  scope: Namespaced
  names: { kind: ComputeHTTPHealthCheck, plural: computehttphealthchecks }
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          description: An HTTP request that tells a target pool whether an instance is healthy.
          type: object
          properties:
            spec:
              description: The check as it should be.
              type: object
              properties:
                checkIntervalSec: { type: integer, format: int32, description: Seconds between requests. }
                port: { type: integer, format: int32, description: The port to call. }
                requestPath: { type: string, description: The path to request. }
                resourceID: { type: string, description: Immutable. What Google Cloud calls the check. }
            status:
              description: What the controller last saw.
              type: object
              properties:
                selfLink: { type: string, description: The resource's URL. }
