# A sample written for crd-gen, after Upbound's provider-gcp-compute 2.6.
# Upstream is the authority: generate from its schemas for real use.
# It has only some of the fields, and is here as the target of references.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: networks.compute.gcp.m.upbound.io
spec:
  group: compute.gcp.m.upbound.io
  scope: Namespaced
  names: { kind: Network, plural: networks }
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          description: A VPC network on Google Cloud.
          type: object
          required: [spec]
          properties:
            spec:
              description: The network as it should be.
              type: object
              required: [forProvider]
              properties:
                forProvider:
                  description: The network's settings.
                  type: object
                  properties:
                    autoCreateSubnetworks: { type: boolean, description: Gives every region a subnetwork. }
                    mtu: { type: number, description: "The largest packet, in bytes." }
                    routingMode: { type: string, description: "How far routes are advertised: `REGIONAL` or `GLOBAL`." }
