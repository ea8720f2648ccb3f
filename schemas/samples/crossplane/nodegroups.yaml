# A sample written for crd-gen, after Crossplane's provider-aws 0.33.
# Upstream is the authority: generate from its schemas for real use.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nodegroups.eks.aws.crossplane.io
spec:
  group: eks.aws.crossplane.io
  scope: Cluster
  names: { kind: NodeGroup, plural: nodegroups, categories: [crossplane, managed, aws] }
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          description: A set of EC2 instances that EKS runs as the nodes of a cluster.
          type: object
          required: [spec]
          properties:
            spec:
              description: The node group as it should be.
              type: object
              required: [forProvider]
              properties:
                deletionPolicy:
                  description: Whether deleting this object deletes the node group too.
                  type: string
                  enum: [Orphan, Delete]
                  default: Delete
                forProvider:
                  description: The node group's settings.
                  type: object
                  required: [region]
                  properties:
                    amiType: { type: string, description: "The family of machine image, such as `AL2_x86_64`." }
                    capacityType: { type: string, enum: [ON_DEMAND, SPOT], description: How the instances are bought. }
                    clusterName: { type: string, description: The EKS cluster that the nodes join. }
                    clusterNameRef:
                      description: A reference to a Cluster that supplies `clusterName`.
                      <<: &reference
                        type: object
                        required: [name]
                        properties:
                          name: { type: string, description: The other object's name. }
                          policy: &policy
                            description: How and when the other object is looked up.
                            type: object
                            properties:
                              resolution:
                                description: Whether a failed look-up stops the reconcile.
                                type: string
                                enum: [Required, Optional]
                                default: Required
                              resolve:
                                description: Whether to look again once the field has a value.
                                type: string
                                enum: [Always, IfNotPresent]
                    clusterNameSelector: &selector
                      description: Finds the other object by its labels.
                      type: object
                      properties:
                        matchControllerRef:
                          { type: boolean, description: Considers only objects with the same controller as this one. }
                        matchLabels:
                          description: Labels that the other object must have.
                          <<: &map { type: object, additionalProperties: { type: string } }
                        policy: *policy
                    diskSize: { type: integer, format: int32, description: "Each node's root disk, in GiB." }
                    instanceTypes:
                      description: The EC2 instance types to choose from.
                      <<: &strings { type: array, items: { type: string } }
                    labels: { <<: *map, description: Kubernetes labels for every node. }
                    launchTemplate:
                      description: The EC2 launch template that nodes start from.
                      type: object
                      properties:
                        id: { type: string, description: The template's ID. }
                        name: { type: string, description: The template's name. }
                        nameRef: { <<: *reference, description: A reference to a LaunchTemplate that supplies `name`. }
                        nameSelector: *selector
                        version: { type: string, description: Which version of the template to use. }
                        versionRef:
                          {
                            <<: *reference,
                            description: A reference to a LaunchTemplateVersion that supplies `version`.,
                          }
                        versionSelector: *selector
                    nodeRole: { type: string, description: The ARN of the IAM role that the nodes run as. }
                    nodeRoleRef: { <<: *reference, description: The object that supplies `nodeRole`. }
                    nodeRoleSelector: *selector
                    region: { type: string, description: "The AWS region, such as `eu-west-1`." }
                    releaseVersion: { type: string, description: Which release of the machine image to run. }
                    remoteAccess:
                      description: Who may reach the nodes over SSH.
                      type: object
                      properties:
                        ec2SSHKey: { type: string, description: The name of an EC2 key pair. }
                        sourceSecurityGroupRefs:
                          description: References to SecurityGroups that supply `sourceSecurityGroups`.
                          type: array
                          items: *reference
                        sourceSecurityGroupSelector: *selector
                        sourceSecurityGroups: { <<: *strings, description: The security groups that may connect. }
                    scalingConfig:
                      description: How many nodes there are.
                      type: object
                      properties:
                        desiredSize: &desiredSize { type: integer, format: int32, description: The number to run now. }
                        maxSize: { type: integer, format: int32, description: The most to scale out to. }
                        minSize: { type: integer, format: int32, description: The fewest to scale in to. }
                    subnetRefs:
                      { type: array, items: *reference, description: References to Subnets that supply `subnets`. }
                    subnetSelector: *selector
                    subnets: { <<: *strings, description: The IDs of the subnets that nodes start in. }
                    tags: { <<: *map, description: AWS tags for the node group. }
                    taints:
                      description: Kubernetes taints for every node.
                      type: array
                      items:
                        type: object
                        required: [effect]
                        properties:
                          effect:
                            description: What happens to pods that do not tolerate the taint.
                            type: string
                            enum: [NO_SCHEDULE, NO_EXECUTE, PREFER_NO_SCHEDULE]
                          key: { type: string, description: The taint's key. }
                          value: { type: string, description: The taint's value. }
                    updateConfig:
                      description: How nodes are replaced in an upgrade.
                      type: object
                      properties:
                        force: { type: boolean, description: Replaces a node even if its pods cannot be drained. }
                        maxUnavailable: &maxUnavailable
                          description: How many nodes may be down at once.
                          type: integer
                          format: int32
                        maxUnavailablePercentage: &maxUnavailablePercentage
                          description: What percentage of the nodes may be down at once.
                          type: integer
                          format: int32
                    version: { type: string, description: The nodes' Kubernetes version. }
                providerConfigRef:
                  <<: *reference
                  description: The credentials and settings that reach AWS.
                  default: { name: default }
                providerRef: { <<: *reference, description: "Deprecated: use `providerConfigRef`." }
                publishConnectionDetailsTo:
                  description: Sends the connection details to a secret store.
                  type: object
                  required: [name]
                  properties:
                    configRef: { <<: *reference, description: The store to use., default: { name: default } }
                    metadata:
                      description: Extra data for the secret.
                      type: object
                      properties:
                        annotations: { <<: *map, description: The secret's annotations. }
                        labels: { <<: *map, description: The secret's labels. }
                        type: { type: string, description: "The secret's type, in a Kubernetes store." }
                    name: { type: string, description: The secret's name. }
                writeConnectionSecretToRef:
                  description: The Secret that receives the connection details.
                  type: object
                  required: [name, namespace]
                  properties:
                    name: { type: string, description: The Secret's name. }
                    namespace: { type: string, description: The Secret's namespace. }
            status:
              description: What the provider last saw.
              type: object
              properties:
                atProvider:
                  description: The node group as AWS reports it.
                  type: object
                  properties:
                    createdAt: { type: string, format: date-time, description: When it was created. }
                    modifiedAt: { type: string, format: date-time, description: When it last changed. }
                    nodeGroupArn: { type: string, description: Its ARN. }
                    nodeGroupHealth:
                      description: Its health.
                      type: object
                      properties:
                        issues:
                          description: What is wrong with it.
                          type: array
                          items:
                            type: object
                            properties:
                              code: { type: string, description: "The fault, as one word." }
                              message: { type: string, description: "The fault, for people." }
                              resourceIds: { <<: *strings, description: The AWS resources that have the fault. }
                    releaseVersion: { type: string, description: The release of the machine image in use. }
                    resources:
                      description: What EKS created for it.
                      type: object
                      properties:
                        autoScalingGroup:
                          description: The Auto Scaling groups that run the nodes.
                          type: array
                          items:
                            { type: object, properties: { name: { type: string, description: The group's name. } } }
                        remoteAccessSecurityGroup: { type: string, description: The security group that admits SSH. }
                    scalingConfig:
                      description: How many nodes there are.
                      type: object
                      properties: { desiredSize: *desiredSize }
                    status: { type: string, description: "Where it is in its life, such as `ACTIVE`." }
                    updateConfig:
                      description: How nodes are replaced in an upgrade.
                      type: object
                      properties:
                        { maxUnavailable: *maxUnavailable, maxUnavailablePercentage: *maxUnavailablePercentage }
                    version: { type: string, description: The Kubernetes version in use. }
                conditions:
                  description: The state of the resource, under `Ready` and `Synced`.
                  type: array
                  items:
                    type: object
                    required: [lastTransitionTime, reason, status, type]
                    properties:
                      lastTransitionTime: { type: string, format: date-time, description: When `status` last changed. }
                      message: { type: string, description: "The cause, for people." }
                      reason: { type: string, description: "The cause, as one word." }
                      status: { type: string, description: "`True`, `False` or `Unknown`." }
                      type: { type: string, description: What the condition is about. }
