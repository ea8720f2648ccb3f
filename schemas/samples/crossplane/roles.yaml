# A sample written for crd-gen, after Crossplane's provider-aws 0.33.
# Upstream is the authority: generate from its schemas for real use.
# It has only some of the fields, and is here as the target of references.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: roles.iam.aws.crossplane.io
spec:
  group: iam.aws.crossplane.io
  scope: Cluster
  names: { kind: Role, plural: roles }
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          description: An AWS IAM role.
          type: object
          required: [spec]
          properties:
            spec:
              description: The role as it should be.
              type: object
              required: [forProvider]
              properties:
                forProvider:
                  description: The role's settings.
                  type: object
                  required: [assumeRolePolicyDocument]
                  properties:
                    assumeRolePolicyDocument:
                      { type: string, description: "Who may assume the role, as a JSON policy." }
                    description: { type: string, description: Free text about the role. }
