# A sample written for crd-gen, after Upbound's provider-gcp-compute 2.6.
# Upstream is the authority: generate from its schemas for real use.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: instancefromtemplates.compute.gcp.m.upbound.io
spec:
  group: compute.gcp.m.upbound.io
  scope: Namespaced
  names: { kind: InstanceFromTemplate, plural: instancefromtemplates, categories: [crossplane, managed, gcp] }
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          description: A Compute Engine instance that starts from a template and overrides some of its settings.
          type: object
          required: [spec]
          properties:
            spec:
              description: The instance as it should be.
              type: object
              required: [forProvider]
              x-kubernetes-validations:
                - message: spec.forProvider.name is a required parameter
                  rule: >-
                    ['*', 'Create', 'Update'].all(policy, !(policy in self.managementPolicies))
                    || has(self.forProvider.name) || (has(self.initProvider) && has(self.initProvider.name))
              properties:
                forProvider:
                  description: The instance's settings.
                  type: object
                  # Each `<<: &anchor` below holds the fields that `status.atProvider` repeats.
                  properties: &parameters
                    <<: &instance
                      advancedMachineFeatures:
                        description: Low-level processor and firmware settings.
                        type: object
                        properties:
                          enableNestedVirtualization:
                            { type: boolean, description: Lets the instance run virtual machines. }
                          enableUefiNetworking: { type: boolean, description: Gives the firmware network access. }
                          performanceMonitoringUnit: { type: string, description: Which hardware counters are exposed. }
                          threadsPerCore: { type: number, description: Hardware threads on each core. }
                          turboMode: { type: string, description: How the cores are boosted. }
                          visibleCoreCount: { type: number, description: How many cores the guest sees. }
                      allowStoppingForUpdate:
                        { type: boolean, description: Lets the provider stop the instance to change it. }
                      canIpForward: { type: boolean, description: Lets the instance route other hosts' packets. }
                      confidentialInstanceConfig:
                        description: Encryption of memory in use.
                        type: object
                        properties:
                          confidentialInstanceType: { type: string, description: "The technology, such as `SEV`." }
                          enableConfidentialCompute: { type: boolean, description: Turns it on. }
                      deletionProtection:
                        { type: boolean, description: Makes Google Cloud refuse to delete the instance. }
                      description: { type: string, description: Free text about the instance. }
                      desiredStatus:
                        { type: string, description: "Whether it should run, such as `RUNNING` or `TERMINATED`." }
                      enableDisplay: { type: boolean, description: Attaches a virtual display. }
                      guestAccelerator:
                        description: The GPUs to attach.
                        type: array
                        items:
                          type: object
                          properties:
                            count: { type: number, description: How many. }
                            type: { type: string, description: Which model. }
                      hostname: { type: string, description: A fully qualified name to use in place of the default. }
                      instanceEncryptionKey: &kmsKey
                        description: The key that encrypts the data.
                        type: object
                        properties: &kmsKeyFields
                          kmsKeySelfLink: &kmsKeySelfLink { type: string, description: The URL of a Cloud KMS key. }
                          kmsKeyServiceAccount:
                            &keyAccount { type: string, description: The service account that uses the key. }
                      keyRevocationActionType:
                        { type: string, description: What happens to the instance when its key is revoked. }
                      labels:
                        description: Google Cloud labels for the instance.
                        <<: &map { type: object, additionalProperties: { type: string } }
                      machineType: { type: string, description: "Its size, such as `e2-medium`." }
                      metadata: { <<: *map, description: Values that the guest can read from the metadata server. }
                      metadataStartupScript: { type: string, description: A script to run at every boot. }
                      minCpuPlatform: { type: string, description: The oldest processor generation that will do. }
                      name: { type: string, description: What Google Cloud calls the instance. }
                      networkPerformanceConfig:
                        description: Network bandwidth.
                        type: object
                        properties:
                          totalEgressBandwidthTier: { type: string, description: The tier for outgoing traffic. }
                      params:
                        description: Settings that are sent with the request and not stored.
                        type: object
                        properties:
                          resourceManagerTags:
                            &resourceManagerTags { <<: *map, description: Resource Manager tags to bind. }
                      project: { type: string, description: "The project, if it is not the provider's." }
                      reservationAffinity:
                        description: Which reserved capacity the instance may use.
                        type: object
                        properties:
                          specificReservation:
                            description: Picks reservations by label.
                            type: object
                            properties:
                              key: { type: string, description: The label's key. }
                              values:
                                description: The values that match.
                                <<: &strings { type: array, items: { type: string } }
                          type: { type: string, description: "Whether to use any reservation, a given one or none." }
                      resourcePolicies:
                        &resourcePolicies { <<: *strings, description: The URLs of resource policies to attach. }
                      scheduling:
                        description: Where and for how long the instance runs.
                        type: object
                        properties:
                          automaticRestart:
                            { type: boolean, description: Restarts the instance after Google Cloud stops it. }
                          availabilityDomain:
                            { type: number, description: Its domain within a spread placement policy. }
                          instanceTerminationAction:
                            { type: string, description: Whether termination stops or deletes it. }
                          localSsdRecoveryTimeout:
                            description: How long to try to recover local SSDs after a host fails.
                            <<: &duration
                              type: object
                              properties:
                                nanos: { type: number, description: The nanoseconds beyond `seconds`. }
                                seconds: { type: number, description: Whole seconds. }
                          maxRunDuration: { <<: *duration, description: How long it may run before it is terminated. }
                          minNodeCpus: { type: number, description: The fewest CPUs it takes on a sole-tenant node. }
                          nodeAffinities:
                            description: Picks sole-tenant nodes by label.
                            type: array
                            items:
                              type: object
                              properties:
                                key: { type: string, description: The label's key. }
                                operator: { type: string, description: "`IN` or `NOT_IN`." }
                                values:
                                  description: The values to compare with.
                                  <<: &set { type: array, items: { type: string }, x-kubernetes-list-type: set }
                          onHostMaintenance: { type: string, description: Whether host maintenance moves or stops it. }
                          onInstanceStopAction:
                            description: What happens when it is stopped on a timer.
                            type: object
                            properties:
                              discardLocalSsd: { type: boolean, description: Throws away the data on local SSDs. }
                          preemptible: { type: boolean, description: Lets Google Cloud reclaim it at any time. }
                          provisioningModel: { type: string, description: "How it is bought, such as `SPOT`." }
                          terminationTime: { type: string, description: When it is to be terminated. }
                      scratchDisk:
                        description: Local SSDs.
                        type: array
                        items:
                          type: object
                          properties:
                            deviceName: &deviceName { type: string, description: What the guest calls the disk. }
                            interface: &interface { type: string, description: "`SCSI` or `NVME`." }
                            size: &size { type: number, description: The disk's size in GB. }
                      serviceAccount:
                        description: The identity that the instance runs as.
                        type: object
                        properties:
                          email: { type: string, description: The account's address. }
                          scopes: { <<: *set, description: The OAuth scopes that it gets. }
                      shieldedInstanceConfig:
                        description: Protection of the boot process.
                        type: object
                        properties:
                          enableIntegrityMonitoring: { type: boolean, description: Compares each boot with a baseline. }
                          enableSecureBoot: { type: boolean, description: Boots only signed code. }
                          enableVtpm: { type: boolean, description: Attaches a virtual TPM. }
                      sourceInstanceTemplate:
                        { type: string, description: The template that supplies every other setting. }
                      tags: { <<: *set, description: "Network tags, which firewall rules match." }
                      zone: { type: string, description: "Where it runs, such as `europe-west1-b`." }
                    attachedDisk:
                      description: Disks beside the boot disk.
                      type: array
                      items:
                        type: object
                        properties:
                          <<: &disk
                            deviceName: *deviceName
                            diskEncryptionServiceAccount: *keyAccount
                            forceAttach: { type: boolean, description: Takes a regional disk from another instance. }
                            kmsKeySelfLink: *kmsKeySelfLink
                            mode: { type: string, description: "`READ_WRITE` or `READ_ONLY`." }
                            source: { type: string, description: The name or URL of an existing disk. }
                          diskEncryptionKeyRawSecretRef: &rawKey
                            description: "Your own AES key, in base64."
                            <<: &secretKey
                              type: object
                              required: [key, name]
                              properties:
                                key: { type: string, description: The key within the Secret. }
                                name: { type: string, description: The Secret's name. }
                          diskEncryptionKeyRsaSecretRef:
                            &rsaKey { <<: *secretKey, description: "Your own key, wrapped with RSA." }
                    bootDisk:
                      description: The disk that the instance starts from.
                      type: object
                      properties:
                        <<: &bootDisk
                          <<: *disk
                          autoDelete: { type: boolean, description: Deletes the disk with the instance. }
                          guestOsFeatures: { <<: *strings, description: What the operating system supports. }
                          interface: *interface
                        diskEncryptionKeyRawSecretRef: *rawKey
                        diskEncryptionKeyRsaSecretRef: *rsaKey
                        initializeParams:
                          description: How to make a new disk.
                          type: object
                          properties:
                            <<: &newDisk
                              architecture: { type: string, description: "`X86_64` or `ARM64`." }
                              enableConfidentialCompute: { type: boolean, description: Makes it a confidential disk. }
                              image: { type: string, description: The image to fill it from. }
                              labels: { <<: *map, description: Google Cloud labels for the disk. }
                              provisionedIops: { type: number, description: Operations per second to reserve. }
                              provisionedThroughput: { type: number, description: MB per second to reserve. }
                              resourceManagerTags: *resourceManagerTags
                              resourcePolicies: *resourcePolicies
                              size: *size
                              snapshot: { type: string, description: The snapshot to fill it from. }
                              storagePool: { type: string, description: The pool to allocate it in. }
                              type: { type: string, description: "The class of disk, such as `pd-ssd`." }
                            sourceImageEncryptionKey: &sourceKey
                              description: The key that decrypts the source.
                              type: object
                              properties:
                                { <<: *kmsKeyFields, rawKeySecretRef: *rawKey, rsaEncryptedKeySecretRef: *rsaKey }
                            sourceSnapshotEncryptionKey: *sourceKey
                    networkInterface:
                      description: The networks that the instance is on.
                      type: array
                      items:
                        type: object
                        properties:
                          <<: &networkInterface
                            accessConfig:
                              description: Public IPv4 addresses.
                              type: array
                              items:
                                type: object
                                properties:
                                  natIp:
                                    {
                                      type: string,
                                      description: A reserved address. Without one it gets a temporary address.,
                                    }
                                  networkTier: &networkTier { type: string, description: "`PREMIUM` or `STANDARD`." }
                                  publicPtrDomainName:
                                    &reverseName { type: string, description: The name in reverse DNS. }
                            aliasIpRange:
                              description: More internal addresses for the interface.
                              type: array
                              items:
                                type: object
                                properties:
                                  ipCidrRange:
                                    { type: string, description: "An address, a range or a netmask such as `/24`." }
                                  subnetworkRangeName:
                                    { type: string, description: The secondary range to take them from. }
                            internalIpv6PrefixLength:
                              { type: number, description: The length of the internal IPv6 prefix. }
                            ipv6AccessConfig:
                              description: Public IPv6 addresses.
                              type: array
                              items:
                                type: object
                                properties:
                                  externalIpv6: { type: string, description: The first address of the range. }
                                  externalIpv6PrefixLength: { type: string, description: The length of its prefix. }
                                  name: { type: string, description: A name for this entry. }
                                  networkTier: *networkTier
                                  publicPtrDomainName: *reverseName
                            ipv6Address: { type: string, description: The internal IPv6 address. }
                            network: { type: string, description: The name or URL of the VPC network. }
                            networkAttachment:
                              { type: string, description: The URL of a Private Service Connect attachment. }
                            networkIp: { type: string, description: The internal IPv4 address. }
                            nicType: { type: string, description: "The virtual card, such as `GVNIC`." }
                            queueCount: { type: number, description: How many packet queues it has. }
                            stackType: { type: string, description: Which IP versions it speaks. }
                            subnetwork: { type: string, description: The name or URL of the subnetwork. }
                            subnetworkProject: { type: string, description: The project that owns the subnetwork. }
                          networkRef:
                            description: Reference to a Network in compute that supplies `network`.
                            <<: &reference
                              type: object
                              required: [name]
                              properties:
                                name: { type: string, description: The other object's name. }
                                namespace:
                                  &namespace { type: string, description: "Its namespace, if it is not this one." }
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
                          networkSelector: &selector
                            description: Finds the other object by its labels.
                            type: object
                            properties:
                              matchControllerRef:
                                {
                                  type: boolean,
                                  description: Considers only objects with the same controller as this one.,
                                }
                              matchLabels: { <<: *map, description: Labels that the other object must have. }
                              namespace: *namespace
                              policy: *policy
                          subnetworkRef:
                            {
                              <<: *reference,
                              description: Reference to a Subnetwork in compute that supplies `subnetwork`.,
                            }
                          subnetworkSelector: *selector
                    sourceInstanceTemplateRef:
                      <<: *reference
                      description: Reference to an InstanceTemplate in compute that supplies `sourceInstanceTemplate`.
                    sourceInstanceTemplateSelector: *selector
                initProvider: { type: object, properties: *parameters, description: The instance's first settings. }
                managementPolicies:
                  description: What the provider may do to the instance.
                  type: array
                  items: { type: string, enum: [Observe, Create, Update, Delete, LateInitialize, "*"] }
                  default: ["*"]
                providerConfigRef:
                  description: The credentials and settings that reach Google Cloud.
                  type: object
                  required: [kind, name]
                  default: { kind: ClusterProviderConfig, name: default }
                  properties:
                    kind: { type: string, description: "`ProviderConfig` or `ClusterProviderConfig`." }
                    name: { type: string, description: Its name. }
                writeConnectionSecretToRef:
                  description: The Secret that receives the connection details.
                  type: object
                  required: [name]
                  properties:
                    name: { type: string, description: The Secret's name. }
            status:
              description: What the provider last saw.
              type: object
              properties:
                atProvider:
                  description: The instance as Google Cloud reports it.
                  type: object
                  properties:
                    <<: *instance
                    attachedDisk:
                      description: Disks beside the boot disk.
                      type: array
                      items: { type: object, properties: *disk }
                    bootDisk:
                      description: The disk that the instance starts from.
                      type: object
                      properties:
                        <<: *bootDisk
                        initializeParams:
                          description: How the disk was made.
                          type: object
                          properties:
                            { <<: *newDisk, sourceImageEncryptionKey: *kmsKey, sourceSnapshotEncryptionKey: *kmsKey }
                    cpuPlatform: { type: string, description: The processor generation that it runs on. }
                    creationTimestamp: { type: string, description: When it was created. }
                    currentStatus: { type: string, description: "Where it is in its life, such as `RUNNING`." }
                    id: { type: string, description: The provider's identifier for it. }
                    instanceId: { type: string, description: Google Cloud's number for it. }
                    networkInterface:
                      description: The networks that the instance is on.
                      type: array
                      items: { type: object, properties: *networkInterface }
                    selfLink: { type: string, description: Its URL. }
                conditions:
                  description: The state of the resource, under `Ready` and `Synced`.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [lastTransitionTime, reason, status, type]
                    properties:
                      lastTransitionTime: { type: string, format: date-time, description: When `status` last changed. }
                      message: { type: string, description: "The cause, for people." }
                      observedGeneration:
                        { type: integer, format: int64, description: The generation that this condition describes. }
                      reason: { type: string, description: "The cause, as one word." }
                      status: { type: string, description: "`True`, `False` or `Unknown`." }
                      type: { type: string, description: What the condition is about. }
                observedGeneration:
                  { type: integer, format: int64, description: The generation that this status describes. }
