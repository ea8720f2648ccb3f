# yaml-language-server: $schema=../crd-gen.schema.json
# The upstream families that `npm run catalog` builds into generated/. See docs/ci.md.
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
  - out: ../../generated/upbound-gcp-family
    sources: [{ source: upbound-gcp, files: ["gcp.*"] }]
    package: { name: "@crd-gen/upbound-gcp-family", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-accesscontextmanager
    sources: [{ source: upbound-gcp, files: ["accesscontextmanager.*"] }]
    package: { name: "@crd-gen/upbound-gcp-accesscontextmanager", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-activedirectory
    sources: [{ source: upbound-gcp, files: ["activedirectory.*"] }]
    package: { name: "@crd-gen/upbound-gcp-activedirectory", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-alloydb
    sources: [{ source: upbound-gcp, files: ["alloydb.*"] }]
    package: { name: "@crd-gen/upbound-gcp-alloydb", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-apigee
    sources: [{ source: upbound-gcp, files: ["apigee.*"] }]
    package: { name: "@crd-gen/upbound-gcp-apigee", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-appengine
    sources: [{ source: upbound-gcp, files: ["appengine.*"] }]
    package: { name: "@crd-gen/upbound-gcp-appengine", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-artifact
    sources: [{ source: upbound-gcp, files: ["artifact.*"] }]
    package: { name: "@crd-gen/upbound-gcp-artifact", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-beyondcorp
    sources: [{ source: upbound-gcp, files: ["beyondcorp.*"] }]
    package: { name: "@crd-gen/upbound-gcp-beyondcorp", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-bigquery
    sources: [{ source: upbound-gcp, files: ["bigquery.*"] }]
    package: { name: "@crd-gen/upbound-gcp-bigquery", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-bigtable
    sources: [{ source: upbound-gcp, files: ["bigtable.*"] }]
    package: { name: "@crd-gen/upbound-gcp-bigtable", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-binaryauthorization
    sources: [{ source: upbound-gcp, files: ["binaryauthorization.*"] }]
    package: { name: "@crd-gen/upbound-gcp-binaryauthorization", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-certificatemanager
    sources: [{ source: upbound-gcp, files: ["certificatemanager.*"] }]
    package: { name: "@crd-gen/upbound-gcp-certificatemanager", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-cloud
    sources: [{ source: upbound-gcp, files: ["cloud.*"] }]
    package: { name: "@crd-gen/upbound-gcp-cloud", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-cloudbuild
    sources: [{ source: upbound-gcp, files: ["cloudbuild.*"] }]
    package: { name: "@crd-gen/upbound-gcp-cloudbuild", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-cloudfunctions
    sources: [{ source: upbound-gcp, files: ["cloudfunctions.*"] }]
    package: { name: "@crd-gen/upbound-gcp-cloudfunctions", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-cloudfunctions2
    sources: [{ source: upbound-gcp, files: ["cloudfunctions2.*"] }]
    package: { name: "@crd-gen/upbound-gcp-cloudfunctions2", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-cloudidentity
    sources: [{ source: upbound-gcp, files: ["cloudidentity.*"] }]
    package: { name: "@crd-gen/upbound-gcp-cloudidentity", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-cloudplatform
    sources: [{ source: upbound-gcp, files: ["cloudplatform.*"] }]
    package: { name: "@crd-gen/upbound-gcp-cloudplatform", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-cloudquotas
    sources: [{ source: upbound-gcp, files: ["cloudquotas.*"] }]
    package: { name: "@crd-gen/upbound-gcp-cloudquotas", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-cloudrun
    sources: [{ source: upbound-gcp, files: ["cloudrun.*"] }]
    package: { name: "@crd-gen/upbound-gcp-cloudrun", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-cloudscheduler
    sources: [{ source: upbound-gcp, files: ["cloudscheduler.*"] }]
    package: { name: "@crd-gen/upbound-gcp-cloudscheduler", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-cloudtasks
    sources: [{ source: upbound-gcp, files: ["cloudtasks.*"] }]
    package: { name: "@crd-gen/upbound-gcp-cloudtasks", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-composer
    sources: [{ source: upbound-gcp, files: ["composer.*"] }]
    package: { name: "@crd-gen/upbound-gcp-composer", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-compute
    sources: [{ source: upbound-gcp, files: ["compute.*"] }]
    package: { name: "@crd-gen/upbound-gcp-compute", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-container
    sources: [{ source: upbound-gcp, files: ["container.*"] }]
    package: { name: "@crd-gen/upbound-gcp-container", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-containeranalysis
    sources: [{ source: upbound-gcp, files: ["containeranalysis.*"] }]
    package: { name: "@crd-gen/upbound-gcp-containeranalysis", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-containerattached
    sources: [{ source: upbound-gcp, files: ["containerattached.*"] }]
    package: { name: "@crd-gen/upbound-gcp-containerattached", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-containeraws
    sources: [{ source: upbound-gcp, files: ["containeraws.*"] }]
    package: { name: "@crd-gen/upbound-gcp-containeraws", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-containerazure
    sources: [{ source: upbound-gcp, files: ["containerazure.*"] }]
    package: { name: "@crd-gen/upbound-gcp-containerazure", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-datacatalog
    sources: [{ source: upbound-gcp, files: ["datacatalog.*"] }]
    package: { name: "@crd-gen/upbound-gcp-datacatalog", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-dataflow
    sources: [{ source: upbound-gcp, files: ["dataflow.*"] }]
    package: { name: "@crd-gen/upbound-gcp-dataflow", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-datafusion
    sources: [{ source: upbound-gcp, files: ["datafusion.*"] }]
    package: { name: "@crd-gen/upbound-gcp-datafusion", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-datalossprevention
    sources: [{ source: upbound-gcp, files: ["datalossprevention.*"] }]
    package: { name: "@crd-gen/upbound-gcp-datalossprevention", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-dataplex
    sources: [{ source: upbound-gcp, files: ["dataplex.*"] }]
    package: { name: "@crd-gen/upbound-gcp-dataplex", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-dataproc
    sources: [{ source: upbound-gcp, files: ["dataproc.*"] }]
    package: { name: "@crd-gen/upbound-gcp-dataproc", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-datastream
    sources: [{ source: upbound-gcp, files: ["datastream.*"] }]
    package: { name: "@crd-gen/upbound-gcp-datastream", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-developerconnect
    sources: [{ source: upbound-gcp, files: ["developerconnect.*"] }]
    package: { name: "@crd-gen/upbound-gcp-developerconnect", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-dialogflowcx
    sources: [{ source: upbound-gcp, files: ["dialogflowcx.*"] }]
    package: { name: "@crd-gen/upbound-gcp-dialogflowcx", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-dns
    sources: [{ source: upbound-gcp, files: ["dns.*"] }]
    package: { name: "@crd-gen/upbound-gcp-dns", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-documentai
    sources: [{ source: upbound-gcp, files: ["documentai.*"] }]
    package: { name: "@crd-gen/upbound-gcp-documentai", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-essentialcontacts
    sources: [{ source: upbound-gcp, files: ["essentialcontacts.*"] }]
    package: { name: "@crd-gen/upbound-gcp-essentialcontacts", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-eventarc
    sources: [{ source: upbound-gcp, files: ["eventarc.*"] }]
    package: { name: "@crd-gen/upbound-gcp-eventarc", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-filestore
    sources: [{ source: upbound-gcp, files: ["filestore.*"] }]
    package: { name: "@crd-gen/upbound-gcp-filestore", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-firebaserules
    sources: [{ source: upbound-gcp, files: ["firebaserules.*"] }]
    package: { name: "@crd-gen/upbound-gcp-firebaserules", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-gemini
    sources: [{ source: upbound-gcp, files: ["gemini.*"] }]
    package: { name: "@crd-gen/upbound-gcp-gemini", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-gke
    sources: [{ source: upbound-gcp, files: ["gke.*"] }]
    package: { name: "@crd-gen/upbound-gcp-gke", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-gkehub
    sources: [{ source: upbound-gcp, files: ["gkehub.*"] }]
    package: { name: "@crd-gen/upbound-gcp-gkehub", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-healthcare
    sources: [{ source: upbound-gcp, files: ["healthcare.*"] }]
    package: { name: "@crd-gen/upbound-gcp-healthcare", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-iam
    sources: [{ source: upbound-gcp, files: ["iam.*"] }]
    package: { name: "@crd-gen/upbound-gcp-iam", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-iap
    sources: [{ source: upbound-gcp, files: ["iap.*"] }]
    package: { name: "@crd-gen/upbound-gcp-iap", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-identityplatform
    sources: [{ source: upbound-gcp, files: ["identityplatform.*"] }]
    package: { name: "@crd-gen/upbound-gcp-identityplatform", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-kms
    sources: [{ source: upbound-gcp, files: ["kms.*"] }]
    package: { name: "@crd-gen/upbound-gcp-kms", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-logging
    sources: [{ source: upbound-gcp, files: ["logging.*"] }]
    package: { name: "@crd-gen/upbound-gcp-logging", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-memcache
    sources: [{ source: upbound-gcp, files: ["memcache.*"] }]
    package: { name: "@crd-gen/upbound-gcp-memcache", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-memorystore
    sources: [{ source: upbound-gcp, files: ["memorystore.*"] }]
    package: { name: "@crd-gen/upbound-gcp-memorystore", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-mlengine
    sources: [{ source: upbound-gcp, files: ["mlengine.*"] }]
    package: { name: "@crd-gen/upbound-gcp-mlengine", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-modelarmor
    sources: [{ source: upbound-gcp, files: ["modelarmor.*"] }]
    package: { name: "@crd-gen/upbound-gcp-modelarmor", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-monitoring
    sources: [{ source: upbound-gcp, files: ["monitoring.*"] }]
    package: { name: "@crd-gen/upbound-gcp-monitoring", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-networkconnectivity
    sources: [{ source: upbound-gcp, files: ["networkconnectivity.*"] }]
    package: { name: "@crd-gen/upbound-gcp-networkconnectivity", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-networkmanagement
    sources: [{ source: upbound-gcp, files: ["networkmanagement.*"] }]
    package: { name: "@crd-gen/upbound-gcp-networkmanagement", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-networksecurity
    sources: [{ source: upbound-gcp, files: ["networksecurity.*"] }]
    package: { name: "@crd-gen/upbound-gcp-networksecurity", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-networkservices
    sources: [{ source: upbound-gcp, files: ["networkservices.*"] }]
    package: { name: "@crd-gen/upbound-gcp-networkservices", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-notebooks
    sources: [{ source: upbound-gcp, files: ["notebooks.*"] }]
    package: { name: "@crd-gen/upbound-gcp-notebooks", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-orgpolicy
    sources: [{ source: upbound-gcp, files: ["orgpolicy.*"] }]
    package: { name: "@crd-gen/upbound-gcp-orgpolicy", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-osconfig
    sources: [{ source: upbound-gcp, files: ["osconfig.*"] }]
    package: { name: "@crd-gen/upbound-gcp-osconfig", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-oslogin
    sources: [{ source: upbound-gcp, files: ["oslogin.*"] }]
    package: { name: "@crd-gen/upbound-gcp-oslogin", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-privateca
    sources: [{ source: upbound-gcp, files: ["privateca.*"] }]
    package: { name: "@crd-gen/upbound-gcp-privateca", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-pubsub
    sources: [{ source: upbound-gcp, files: ["pubsub.*"] }]
    package: { name: "@crd-gen/upbound-gcp-pubsub", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-redis
    sources: [{ source: upbound-gcp, files: ["redis.*"] }]
    package: { name: "@crd-gen/upbound-gcp-redis", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-secretmanager
    sources: [{ source: upbound-gcp, files: ["secretmanager.*"] }]
    package: { name: "@crd-gen/upbound-gcp-secretmanager", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-servicenetworking
    sources: [{ source: upbound-gcp, files: ["servicenetworking.*"] }]
    package: { name: "@crd-gen/upbound-gcp-servicenetworking", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-sourcerepo
    sources: [{ source: upbound-gcp, files: ["sourcerepo.*"] }]
    package: { name: "@crd-gen/upbound-gcp-sourcerepo", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-spanner
    sources: [{ source: upbound-gcp, files: ["spanner.*"] }]
    package: { name: "@crd-gen/upbound-gcp-spanner", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-sql
    sources: [{ source: upbound-gcp, files: ["sql.*"] }]
    package: { name: "@crd-gen/upbound-gcp-sql", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-storage
    sources: [{ source: upbound-gcp, files: ["storage.*"] }]
    package: { name: "@crd-gen/upbound-gcp-storage", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-storagetransfer
    sources: [{ source: upbound-gcp, files: ["storagetransfer.*"] }]
    package: { name: "@crd-gen/upbound-gcp-storagetransfer", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-tags
    sources: [{ source: upbound-gcp, files: ["tags.*"] }]
    package: { name: "@crd-gen/upbound-gcp-tags", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-tpu
    sources: [{ source: upbound-gcp, files: ["tpu.*"] }]
    package: { name: "@crd-gen/upbound-gcp-tpu", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-vertexai
    sources: [{ source: upbound-gcp, files: ["vertexai.*"] }]
    package: { name: "@crd-gen/upbound-gcp-vertexai", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-vpcaccess
    sources: [{ source: upbound-gcp, files: ["vpcaccess.*"] }]
    package: { name: "@crd-gen/upbound-gcp-vpcaccess", version: 1.0.0 }
  - out: ../../generated/upbound-gcp-workflows
    sources: [{ source: upbound-gcp, files: ["workflows.*"] }]
    package: { name: "@crd-gen/upbound-gcp-workflows", version: 1.0.0 }
