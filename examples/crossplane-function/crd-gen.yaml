version: 1
outputs:
  - out: generated
    sources: [workerpool-xrd.yaml, ../../schemas/samples/crossplane]
    prettier: false
