// Random objects of each kind. Few values are drawn from, so that two managers often meet; a few of them are invalid.

export function samplesOf(random) {
  const pick = (...values) => random.pick(values);
  const maybe = (value, probability = 0.4) => (random.chance(probability) ? value : undefined);
  const rarely = (bad, good) => (random.chance(0.02) ? bad : good);
  const some = (...items) =>
    items
      .filter(() => random.chance(0.5))
      .map((item) => [random.next(), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  const map = (value = () => pick("x", "y")) => Object.fromEntries(some("a", "b", "c").map((key) => [key, value()]));
  const conditions = (more = {}) =>
    some("Ready", "Synced").map((type) => ({
      type,
      status: pick("True", "False"),
      reason: maybe(pick("A", "B")),
      ...more,
    }));
  const owner = (name) => ({ apiVersion: "v1", kind: "ConfigMap", name, uid: name, controller: maybe(false) });

  const container = (name) => ({
    name,
    image: rarely(undefined, pick("nginx", "nginx:1", "redis:7")),
    args: maybe(some("-a", "-b"), 0.2),
    stdin: maybe(pick(true, false), 0.1),
    env: maybe(some("A", "B", "C").map((name) => ({ name, value: pick("1", "2", "") }))),
    ports: maybe(
      some(80, 443).map((containerPort) => ({
        containerPort,
        protocol: maybe("TCP"),
        name: maybe(`p${containerPort}`),
      })),
    ),
    resources: maybe({ limits: maybe({ cpu: pick("1", "1000m", 2), memory: maybe(pick("1Gi", "1024Mi")) }, 0.7) }, 0.3),
    readinessProbe: maybe({ httpGet: { port: pick(80, "http") }, periodSeconds: maybe(pick(5, 0)) }, 0.15),
  });
  const pod = (restartPolicy) => ({
    restartPolicy,
    containers: [...some("sidecar"), "web", ...some("logs")].map(container),
    nodeSelector: maybe(map(), 0.2),
    serviceAccountName: maybe(pick("a", "b"), 0.1),
    tolerations: maybe(
      some("a", "b").map((key) => ({ key, operator: "Exists" })),
      0.15,
    ),
    volumes: maybe(
      some("a", "b").map((name) => ({
        name,
        ...(name === "a" ? { emptyDir: {} } : { configMap: { name: pick("x", "y") } }),
      })),
      0.2,
    ),
    securityContext: maybe({ runAsUser: maybe(pick(0, 1000)) }, 0.1),
  });
  const workload = () => ({
    selector: { matchLabels: { app: "web" } },
    template: { metadata: { labels: { app: rarely("other", "web"), ...maybe(map()) } }, spec: pod() },
    minReadySeconds: maybe(pick(0, 5), 0.2),
  });
  const replicas = () => maybe(rarely(-1, pick(0, 1, 2, 3)), 0.6);
  const counts = () => ({
    replicas: maybe(pick(2, 3), 0.9),
    readyReplicas: maybe(pick(0, 1)),
    conditions: maybe(conditions()),
  });
  const free = (depth) =>
    depth > 0 && random.chance(0.5) ? map(() => free(depth - 1)) : pick(1, "x", true, [1], [{ a: 1 }]);
  const balancer = () => ({
    loadBalancer: maybe({ ingress: some("a", "b").map((name) => ({ hostname: `${name}.example` })) }, 0.8),
  });

  const bodies = {
    Gadget: () => ({
      spec: maybe(
        {
          replicas: maybe(rarely(pick(-1, 7, 11, "two"), pick(0, 1, 2))),
          mode: maybe(rarely("odd", pick("fast", "slow"))),
          image: maybe(rarely(pick("UP", "muchtoolong", 5), pick("nginx", "redis"))),
          note: maybe(pick("hello", "<é>", null), 0.2),
          serial: maybe(rarely("2", "1"), 0.2),
          limit: maybe(pick(1, "10%"), 0.2),
          args: maybe(rarely(["a", "b", "c", "d"], some("a", "b", "c")), 0.3),
          tags: maybe(rarely(["a", "a"], some("a", "b", "c", "d"))),
          ports: maybe(
            some([80], [443, "TCP"], [53, "UDP"], [8080]).map(([port, protocol]) => ({
              port,
              protocol,
              name: maybe(pick("x", "y")),
              hosts: maybe(some("h", "i"), 0.2),
            })),
            0.5,
          ),
          env: maybe(map()),
          selector: maybe(map(), 0.3),
          retry: maybe({ times: maybe(pick(1, 3)), delay: maybe(pick(0.5, 2)) }, 0.3),
          tiers: maybe(
            map(() => ({ size: maybe(pick(1, 2)), live: maybe(true) })),
            0.25,
          ),
          values: maybe(
            map(() => free(2)),
            0.3,
          ),
          template: maybe(
            {
              apiVersion: "v1",
              kind: "Thing",
              metadata: maybe({ labels: map(), finalizers: maybe(some("a/b", "c/d")) }),
              data: maybe(map()),
            },
            0.15,
          ),
          unknown: rarely(1, undefined),
        },
        0.95,
      ),
      status: {
        replicas: maybe(pick(0, 2)),
        selector: maybe("a=b"),
        phase: maybe(rarely("Lost", pick("Idle", "Busy"))),
        conditions: maybe(conditions(), 0.6),
      },
    }),
    Region: () => ({
      spec: rarely(undefined, {
        replicas: replicas(),
        tags: maybe(some("a", "b", "c")),
        env: maybe(map()),
        values: maybe(free(2)),
      }),
      status: { phase: maybe(pick("Up", "Down")) },
    }),
    ConfigMap: () => ({
      data: maybe(map(), 0.8),
      binaryData: maybe({ z: "eA==" }, 0.2),
      immutable: maybe(rarely(true, false), 0.2),
      unknown: rarely(1, undefined),
    }),
    Secret: () => ({
      data: maybe(map(() => pick("eA==", "eQ=="))),
      stringData: maybe(map()),
      type: maybe(rarely("other", "Opaque")),
    }),
    ServiceAccount: () => ({
      secrets: maybe(some("a", "b").map((name) => ({ name }))),
      imagePullSecrets: maybe(some("a", "b").map((name) => ({ name }))),
      automountServiceAccountToken: maybe(pick(true, false)),
    }),
    Deployment: () => ({
      spec: {
        ...workload(),
        replicas: replicas(),
        paused: maybe(pick(true, false), 0.15),
        strategy: maybe({ rollingUpdate: maybe({ maxSurge: pick(1, "50%") }) }, 0.2),
      },
      status: counts(),
    }),
    StatefulSet: () => ({
      spec: { ...workload(), replicas: replicas(), serviceName: rarely("other", "web") },
      status: counts(),
    }),
    DaemonSet: () => ({
      spec: workload(),
      status: { numberReady: maybe(pick(0, 1)), conditions: maybe(conditions()) },
    }),
    CronJob: () => ({
      spec: {
        schedule: pick("@daily", "0 1 * * *"),
        suspend: maybe(pick(true, false)),
        jobTemplate: { spec: { template: { spec: pod("Never") } } },
      },
      status: { lastScheduleTime: maybe("2020-01-01T00:00:00Z") },
    }),
    Job: () => ({
      spec: {
        parallelism: maybe(pick(1, 2)),
        template: { spec: { restartPolicy: "Never", containers: [{ name: "web", image: "nginx" }] } },
      },
      status: { active: maybe(pick(0, 1)) },
    }),
    Pod: () => ({
      spec: {
        containers: [{ name: "web", image: pick("nginx:1", "redis:7") }],
        nodeName: random.constant ? "node" : undefined,
      },
      status: { phase: maybe(pick("Running", "Pending", "Succeeded")), conditions: maybe(conditions()) },
    }),
    Service: () => ({
      spec: {
        type: maybe(pick("ClusterIP", "NodePort", "LoadBalancer")),
        selector: maybe(map()),
        sessionAffinity: maybe(pick("None", "ClientIP"), 0.15),
        ports: [...some(53), 80, ...some(443)].map((port) => ({
          port,
          name: `p${port}`,
          targetPort: maybe(pick(8080, "http")),
        })),
      },
      status: {
        conditions: maybe(conditions({ reason: "A", message: "", lastTransitionTime: "2020-01-01T00:00:00Z" })),
      },
    }),
    Ingress: () => ({
      spec: {
        ingressClassName: maybe(pick("a", "b")),
        defaultBackend: { service: { name: pick("a", "b"), port: { number: pick(80, 81) } } },
        tls: maybe([{ hosts: some("a.example") }]),
      },
      status: balancer(),
    }),
    PersistentVolumeClaim: () => ({
      spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: pick("1Gi", "1024Mi") } } },
      status: { phase: maybe("Pending"), capacity: maybe({ storage: "1Gi" }) },
    }),
    PodDisruptionBudget: () => ({
      spec: { minAvailable: maybe(pick(1, "50%")), selector: maybe({ matchLabels: map() }, 0.8) },
      status: { currentHealthy: maybe(pick(0, 1)) },
    }),
    Role: () => ({
      rules: maybe(
        some("pods", "secrets").map((name) => ({
          apiGroups: [""],
          resources: [name],
          verbs: ["get", ...some("list")],
        })),
        0.8,
      ),
    }),
    Lease: () => ({
      spec: maybe(
        {
          holderIdentity: maybe(pick("a", "b", "")),
          leaseDurationSeconds: maybe(rarely(0, 15)),
          renewTime: maybe("2020-01-01T00:00:00.123456Z"),
        },
        0.9,
      ),
    }),
  };
  const metadata = () => ({
    labels: maybe(rarely({ "not a key": "x" }, map())),
    annotations: maybe(map(), 0.25),
    finalizers: maybe(some("example.com/a", "example.com/b"), 0.2),
    ownerReferences: maybe(some("o1", "o2").map(owner), 0.1),
  });
  return { bodies, metadata, pick, maybe, rarely, some };
}
