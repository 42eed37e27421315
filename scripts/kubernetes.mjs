// Makes sure that the tests have etcd, Kubernetes' control plane and Helm.
import { installKubernetesPrograms } from '../test/hosts/support/kubernetes-programs.js';

try {
  installKubernetesPrograms();
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
