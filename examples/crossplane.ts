import { Subnet } from "../generated/samples/ec2.aws.crossplane.io/v1beta1/Subnet.js";
import { NodeGroup } from "../generated/samples/eks.aws.crossplane.io/v1alpha1/NodeGroup.js";
import { Role } from "../generated/samples/iam.aws.crossplane.io/v1beta1/Role.js";
import { refTo } from "../generated/samples/index.js";

const trust = {
  Statement: [{ Effect: "Allow", Principal: { Service: "ec2.amazonaws.com" }, Action: "sts:AssumeRole" }],
};
const role = Role.builder("nodes").spec.forProvider.withAssumeRolePolicyDocument(JSON.stringify(trust)).build();

const subnets = ["10.0.1.0/24", "10.0.2.0/24"].map((cidrBlock, index) =>
  Subnet.create({ metadata: { name: `private-${index}` }, spec: { forProvider: { region: "eu-west-1", cidrBlock } } }),
);

const nodes = NodeGroup.builder("web")
  .metadata.withAnnotations({ "crossplane.io/external-name": "shop-web" })
  .spec.forProvider.withRegion("eu-west-1")
  .spec.forProvider.withClusterNameSelector({ matchLabels: { team: "shop" } })
  .spec.forProvider.withNodeRoleRef(refTo(role))
  .spec.forProvider.withSubnetRefs(subnets.map((subnet) => refTo(subnet)))
  .spec.forProvider.scalingConfig.withMaxSize(5)
  .build();
console.log(JSON.stringify([role, ...subnets, nodes], null, 2));
