/** The minor number of the newest release of Kubernetes whose checks we have. It judges where no release is named. */
export const NEWEST_RELEASE: number = 36;
