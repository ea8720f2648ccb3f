# yaml-language-server: $schema=../crd-gen.schema.json
# The upstream families that `npm run catalog` builds into generated/. See docs/reference/ci.md.
version: 1

sources:
  config-connector: github:GoogleCloudPlatform/k8s-config-connector@v1.155.1:config/crds/resources
  upbound-gcp: github:crossplane-contrib/provider-upjet-gcp@v2.6.0:package/crds
  crossplane-aws: github:crossplane-contrib/provider-aws@v0.33.0:package/crds
  kubeform: github:kubeform/kubeform@5b6dcc2e4daffc19871140eef5e2226a922b7867:crds
  kubeform-aws: github:kubeform/provider-aws-api@0407de9c8e7f518bcee6cab78e713ad0333e7e99:crds
  gateway-api: github:kubernetes-sigs/gateway-api@v1.4.0:config/crd/standard
  kubernetes-1.34:
    from: github:kubernetes/kubernetes@v1.34.3:api/openapi-spec/v3/apis__networking.k8s.io__v1_openapi.json
    range: ~1.34
  # For ClusterCIDR, which newer releases no longer have.
  kubernetes-1.25:
    from: github:kubernetes/kubernetes@v1.25.3:api/openapi-spec/v3/apis__networking.k8s.io__v1alpha1_openapi.json
    range: ~1.25

outputs:
  - out: ../../generated/config-connector
    sources: [config-connector]
    package: { name: "@crd-gen/config-connector", version: 1.0.0 }
  - out: ../../generated/crossplane-aws
    sources: [crossplane-aws]
    package: { name: "@crd-gen/crossplane-aws", version: 1.0.0 }
  - out: ../../generated/kubeform
    sources: [kubeform]
    package: { name: "@crd-gen/kubeform", version: 1.0.0 }
  - out: ../../generated/kubeform-aws
    sources: [kubeform-aws]
    package: { name: "@crd-gen/kubeform-aws", version: 1.0.0 }
  - out: ../../generated/gateway-api
    sources: [gateway-api]
    package: { name: "@crd-gen/gateway-api", version: 1.0.0 }
  - out: ../../generated/kubernetes-networking
    sources:
      - { source: kubernetes-1.34, files: [apis__networking.k8s.io__v1_openapi.json] }
      - { source: kubernetes-1.25, files: [apis__networking.k8s.io__v1alpha1_openapi.json] }
    include: ["networking.k8s.io/*/*"]
    package: { name: "@crd-gen/kubernetes-networking", version: 1.0.0 }

  # Upbound ships a provider per service, and a family provider that holds the ProviderConfigs.
  - out: ../../generated/upbound-gcp-{service}
    sources: [upbound-gcp]
    serviceNames: { gcp: family }
    package: { name: "@crd-gen/upbound-gcp-{service}", version: 1.0.0 }
