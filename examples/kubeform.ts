import { Ec2Fleet } from "../generated/samples/aws.kubeform.com/v1alpha1/Ec2Fleet.js";

// Each Terraform block is a list of one item in the manifest. The builder sets it, or enters it, directly.
const fleet = Ec2Fleet.builder("batch")
  .spec.withProviderRef({ name: "aws-credentials" })
  .spec.launchTemplateConfig.withLaunchTemplateSpecification({ launchTemplateName: "batch", version: "3" })
  .spec.withTargetCapacitySpecification({ defaultTargetCapacityType: "spot", totalTargetCapacity: 20 })
  .spec.spotOptions.withAllocationStrategy("diversified")
  .build();
console.log(JSON.stringify([fleet], null, 2));
