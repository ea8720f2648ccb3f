# A sample written for crd-gen, after Config Connector 1.155.
# Upstream is the authority: generate from its schemas for real use.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: computetargetpools.compute.cnrm.cloud.google.com
spec:
  group: compute.cnrm.cloud.google.com
  scope: Namespaced
  names:
    kind: ComputeTargetPool
    plural: computetargetpools
    shortNames: [gcpcomputetargetpool, gcpcomputetargetpools]
    categories: [gcp]
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          description: A group of Compute Engine instances that share the traffic of a network load balancer.
          type: object
          required: [spec]
          properties:
            spec:
              description: The pool as it should be.
              type: object
              required: [region]
              properties:
                backupTargetPoolRef:
                  description: The pool that takes over when too few instances are healthy.
                  <<: &reference
                    type: object
                    properties:
                      external:
                        { type: string, description: How Google Cloud identifies a resource that has no object here. }
                      name: { type: string, description: The name of an object in this cluster. }
                      namespace: { type: string, description: "That object's namespace, if it is not this one." }
                    oneOf:
                      - required: [name]
                        not: { required: [external] }
                      - required: [external]
                        not: { anyOf: [{ required: [name] }, { required: [namespace] }] }
                description: { type: string, description: Immutable. Free text about the pool. }
                failoverRatio:
                  description: Immutable. The share of healthy instances, from 0 to 1, at which traffic moves to the backup.
                  type: number
                healthChecks:
                  description: The checks that decide whether an instance gets traffic.
                  type: array
                  items:
                    type: object
                    properties:
                      httpHealthCheckRef: { <<: *reference, description: A check made over HTTP. }
                instances: { type: array, items: *reference, description: The instances that serve the traffic. }
                region: { type: string, description: "Immutable. Where the pool runs, such as `europe-west1`." }
                resourceID: { type: string, description: Immutable. What Google Cloud calls the pool. }
                securityPolicyRef: { <<: *reference, description: The Cloud Armor policy that guards the pool. }
                sessionAffinity:
                  description: Immutable. What keeps a client on one instance, such as `CLIENT_IP`.
                  type: string
            status:
              description: What the controller last saw.
              type: object
              properties:
                conditions:
                  description: The state of the resource. `Ready` sums it up.
                  type: array
                  items:
                    type: object
                    properties:
                      lastTransitionTime: { type: string, description: When `status` last changed. }
                      message: { type: string, description: "The cause, for people." }
                      reason: { type: string, description: "The cause, as one word." }
                      status: { type: string, description: "`True`, `False` or `Unknown`." }
                      type: { type: string, description: What the condition is about. }
                observedGeneration:
                  { type: integer, format: int64, description: The generation that this status describes. }
                selfLink: { type: string, description: The resource's URL. }
