// The defaults of the kinds that make pods, and of their autoscaler.
import type { Field } from "../builtin/field.js";
import { MAX_INT32 } from "../builtin/rules.js";
import { constants, fill, fillZeros, type Defaulters } from "./defaulter.js";

export function templateGeneration(daemonSet: Field): Field {
  return daemonSet.at("metadata.annotations").child("deprecated.daemonset.template.generation");
}

function rollingUpdate(strategy: Field, limits: { [path: string]: unknown }): void {
  fill(strategy, { type: "RollingUpdate" });
  if (strategy.at("type").is("RollingUpdate")) fill(strategy.at("rollingUpdate"), limits);
}

function statefulSetSpec(spec: Field): void {
  fill(spec, {
    replicas: 1,
    revisionHistoryLimit: 10,
    podManagementPolicy: "OrderedReady",
    "persistentVolumeClaimRetentionPolicy.whenDeleted": "Retain",
    "persistentVolumeClaimRetentionPolicy.whenScaled": "Retain",
  });
  const strategy = spec.at("updateStrategy");
  // A strategy that is named in the manifest gets no `rollingUpdate` of its own.
  if (!strategy.at("type").isSet || strategy.at("rollingUpdate").isSet) rollingUpdate(strategy, { partition: 0 });
  for (const claim of spec.at("volumeClaimTemplates").items) {
    claim.at("apiVersion").set("v1");
    claim.at("kind").set("PersistentVolumeClaim");
  }
}

function job(object: Field): void {
  const spec = object.at("spec");
  fill(spec, {
    completions: spec.at("parallelism").isSet ? undefined : 1,
    parallelism: 1,
    backoffLimit: spec.at("backoffLimitPerIndex").isSet ? MAX_INT32 : 6,
    completionMode: "NonIndexed",
    suspend: false,
    manualSelector: false,
    podReplacementPolicy: spec.at("podFailurePolicy").isSet ? "Failed" : "TerminatingOrFailed",
  });
  fill(object, { "metadata.labels": spec.at("template.metadata.labels").value });
}

function autoscalerSpec(spec: Field): void {
  const cpu = { name: "cpu", target: { type: "Utilization", averageUtilization: 80 } };
  fill(spec, { minReplicas: 1, metrics: [{ type: "Resource", resource: cpu }] });
  if (!spec.at("behavior").isSet) return;
  const percent = { type: "Percent", value: 100, periodSeconds: 15 };
  fill(spec.at("behavior"), {
    "scaleUp.stabilizationWindowSeconds": 0,
    "scaleUp.selectPolicy": "Max",
    "scaleUp.policies": [{ type: "Pods", value: 4, periodSeconds: 15 }, percent],
    "scaleDown.selectPolicy": "Max",
    "scaleDown.policies": [percent],
  });
}

export function workloadDefaults(): Defaulters {
  return {
    "apps.v1.DeploymentSpec": (spec) => {
      fill(spec, { replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600 });
      rollingUpdate(spec.at("strategy"), { maxUnavailable: "25%", maxSurge: "25%" });
    },
    "apps.v1.DaemonSet": (object) => {
      fill(object.at("spec"), { revisionHistoryLimit: 10 });
      rollingUpdate(object.at("spec.updateStrategy"), { maxUnavailable: 1, maxSurge: 0 });
      // Converting from the server's internal form writes this, so a DaemonSet always has annotations.
      if (!templateGeneration(object).isSet) templateGeneration(object).set("0");
    },
    "apps.v1.ReplicaSetSpec": constants({ replicas: 1 }),
    "apps.v1.StatefulSetSpec": statefulSetSpec,
    "core.v1.ReplicationController": (object) => {
      const labels = object.at("spec.template.metadata.labels").value;
      fill(object, { "spec.replicas": 1, "spec.selector": labels, "metadata.labels": labels });
    },
    "batch.v1.Job": job,
    "batch.v1.PodFailurePolicyOnPodConditionsPattern": (pattern) => {
      fillZeros(pattern, { status: "True" });
    },
    "batch.v1.CronJobSpec": constants({
      concurrencyPolicy: "Allow",
      successfulJobsHistoryLimit: 3,
      failedJobsHistoryLimit: 1,
    }),
    "autoscaling.v1.HorizontalPodAutoscaler": (object) => {
      const hasMetrics = object.at("metadata.annotations").child("autoscaling.alpha.kubernetes.io/metrics").isGiven;
      fill(object.at("spec"), { minReplicas: 1, targetCPUUtilizationPercentage: hasMetrics ? undefined : 80 });
    },
    "autoscaling.v2.HorizontalPodAutoscalerSpec": autoscalerSpec,
  };
}
