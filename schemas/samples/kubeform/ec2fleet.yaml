# A sample written for crd-gen, after Kubeform's first generation.
# Upstream is the authority: generate from its schemas for real use.
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: ec2fleet.aws.kubeform.com
spec:
  group: aws.kubeform.com
  scope: Namespaced
  names: { kind: Ec2Fleet, plural: ec2fleet }
  versions:
    - { name: v1alpha1, served: true, storage: true }
  subresources: { status: {} }
  validation:
    openAPIV3Schema:
      description: A mix of On-Demand and Spot EC2 instances that AWS keeps at a target capacity.
      type: object
      properties:
        spec:
          description: The fleet as it should be.
          <<: &fleet
            type: object
            required: [launchTemplateConfig, providerRef, targetCapacitySpecification]
            properties:
              excessCapacityTerminationPolicy:
                { type: string, description: Whether instances end when the target falls. }
              id: { type: string, description: The ID that AWS gave the fleet. }
              launchTemplateConfig:
                description: What the instances are made from.
                type: array
                minItems: 1
                maxItems: 1
                items:
                  type: object
                  required: [launchTemplateSpecification]
                  properties:
                    launchTemplateSpecification:
                      description: The launch template, by ID or by name.
                      type: array
                      minItems: 1
                      maxItems: 1
                      items:
                        type: object
                        required: [version]
                        properties:
                          launchTemplateID: { type: string, description: The template's ID. }
                          launchTemplateName: { type: string, description: The template's name. }
                          version: { type: string, description: Which version of it to use. }
                    override:
                      description: Variations on the template that the fleet may launch.
                      type: array
                      maxItems: 50
                      items:
                        type: object
                        properties:
                          availabilityZone: { type: string, description: The zone to launch in. }
                          instanceType: { type: string, description: The instance type to launch. }
                          maxPrice:
                            { type: string, description: The most to pay for a unit of Spot capacity for an hour. }
                          priority: { type: number, description: Its rank among the variations. Lower goes first. }
                          subnetID: { type: string, description: The subnet to launch in. }
                          weightedCapacity: { type: number, description: How many units one instance counts for. }
              onDemandOptions:
                description: How On-Demand instances are chosen.
                type: array
                maxItems: 1
                items:
                  type: object
                  properties:
                    allocationStrategy: { type: string, description: "`lowestPrice` or `prioritized`." }
              providerRef:
                description: The AWS credentials.
                type: object
                properties:
                  name: { type: string, description: The Secret's name. }
              replaceUnhealthyInstances:
                { type: boolean, description: Replaces instances that fail their health checks. }
              spotOptions:
                description: How Spot instances are chosen.
                type: array
                maxItems: 1
                items:
                  type: object
                  properties:
                    allocationStrategy:
                      { type: string, description: "How to spread over Spot pools, such as `diversified`." }
                    instanceInterruptionBehavior:
                      { type: string, description: What happens to an instance that AWS reclaims. }
                    instancePoolsToUseCount:
                      { type: integer, format: int64, description: How many of the cheapest pools to use. }
              tags: { type: object, additionalProperties: { type: string }, description: AWS tags for the fleet. }
              targetCapacitySpecification:
                description: How much capacity to keep.
                type: array
                minItems: 1
                maxItems: 1
                items:
                  type: object
                  required: [defaultTargetCapacityType, totalTargetCapacity]
                  properties:
                    defaultTargetCapacityType:
                      { type: string, description: "What fills the rest: `on-demand` or `spot`." }
                    onDemandTargetCapacity: { type: integer, format: int64, description: The units to buy On-Demand. }
                    spotTargetCapacity: { type: integer, format: int64, description: The units to buy as Spot. }
                    totalTargetCapacity: { type: integer, format: int64, description: The units in all. }
              terminateInstances: { type: boolean, description: Ends the instances when the fleet is deleted. }
              terminateInstancesWithExpiration:
                { type: boolean, description: Ends the instances when the fleet expires. }
              type:
                {
                  type: string,
                  description: "Whether AWS keeps the capacity up (`maintain`) or fills it once (`request`).",
                }
        status:
          description: What the controller last saw.
          type: object
          properties:
            observedGeneration:
              { type: integer, format: int64, description: The generation that this status describes. }
            output: { <<: *fleet, description: The fleet as Terraform reports it. }
            phase: { type: string, description: "Where it is in its life, such as `Running`." }
            state:
              description: The header of the Terraform state.
              type: object
              required: [lineage, serial, terraform_version, version]
              properties:
                lineage: { type: string, description: Identifies the state across its revisions. }
                serial: { type: integer, format: int64, description: The revision. }
                terraform_version: { type: string, description: The Terraform release that wrote it. }
                version: { type: integer, format: int64, description: The version of the state's format. }
