version: 1
outputs:
  - out: generated
    sources: [website-crd.yaml, "kubernetes:"]
    include: [Website, Deployment, ConfigMap]
    emit: [controller, testing]
    prettier: false
