# A sample written for crd-gen, after Crossplane's provider-aws 0.33.
# Upstream is the authority: generate from its schemas for real use.
# It has only some of the fields, and is here as the target of references.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: subnets.ec2.aws.crossplane.io
spec:
  group: ec2.aws.crossplane.io
  scope: Cluster
  names: { kind: Subnet, plural: subnets }
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          description: A range of addresses in an AWS VPC.
          type: object
          required: [spec]
          properties:
            spec:
              description: The subnet as it should be.
              type: object
              required: [forProvider]
              properties:
                forProvider:
                  description: The subnet's settings.
                  type: object
                  required: [cidrBlock]
                  properties:
                    availabilityZone: { type: string, description: The zone that holds the subnet. }
                    cidrBlock: { type: string, description: "Its IPv4 addresses, such as `10.0.1.0/24`." }
                    region: { type: string, description: The region of its VPC. }
                    vpcId: { type: string, description: The VPC that it belongs to. }
