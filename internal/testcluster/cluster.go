// Package testcluster runs a real, throwaway control plane on loopback, for the
// tests, the demo and the benchmark. It never reads the user's kubeconfig.
package testcluster

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/kapply/kapply/internal/testcluster/kubelet"
)

// Cluster is a kube-apiserver with its etcd. With controllers, it also has
// one node, which a stand-in kubelet serves.
type Cluster struct {
	Binaries string // the folder that has kubectl

	// NoControllers says why kube-controller-manager is not running, or is nil.
	NoControllers error

	dir         string
	env         *envtest.Environment
	controllers *exec.Cmd
	kubelet     *kubelet.Kubelet
	users       sync.Mutex
}

// Start starts a cluster, and with controllers a kube-controller-manager and a
// kubelet for it.
func Start(controllers bool) (*Cluster, error) {
	log.SetLogger(logr.Discard())
	binaries, err := Binaries()
	if err != nil {
		return nil, fmt.Errorf("getting the Kubernetes binaries: %w", err)
	}
	c := &Cluster{Binaries: binaries, NoControllers: errors.New("no controllers were asked for")}
	var manager string
	if controllers {
		manager, c.NoControllers = controllerManager(binaries)
	}
	if c.dir, err = os.MkdirTemp("", "kapply-cluster-"); err != nil {
		return nil, err
	}
	if err = c.startServer(); err == nil && c.NoControllers == nil {
		err = c.startControllers(manager)
	}
	if err != nil {
		return nil, errors.Join(err, c.Stop())
	}
	return c, nil
}

func (c *Cluster) startServer() error {
	policy := filepath.Join(c.dir, "audit-policy.yaml")
	if err := os.WriteFile(policy, []byte(auditPolicy), 0o600); err != nil {
		return err
	}
	etcd, err := etcdBinary()
	if err != nil {
		return err
	}
	c.env = &envtest.Environment{
		BinaryAssetsDirectory:    c.Binaries,
		UseExistingCluster:       new(false),
		ControlPlane:             envtest.ControlPlane{Etcd: &envtest.Etcd{Path: etcd}},
		ControlPlaneStartTimeout: 2 * time.Minute,
		ControlPlaneStopTimeout:  2 * time.Minute,
	}
	c.env.ControlPlane.GetAPIServer().CertDir = c.dir // so that a restart keeps its certificates
	flags := c.env.ControlPlane.GetAPIServer().Configure().
		Set("advertise-address", "127.0.0.1").
		Set("endpoint-reconciler-type", "none").
		Set("service-cluster-ip-range", "127.96.0.0/16"). // the server dials a webhook's Service
		Set("shutdown-watch-termination-grace-period", "1s").
		Set("audit-policy-file", policy).
		Set("audit-log-path", c.auditLog()).
		Set("audit-log-maxsize", "10000")
	if c.NoControllers == nil { // without them no namespace gets its default account
		flags.Disable("disable-admission-plugins")
	}
	_, err = c.env.Start()
	return err
}

func (c *Cluster) startControllers(binary string) error {
	user, err := c.NewUser(controllersUser, true)
	if err != nil {
		return err
	}
	// The node sends no heartbeats, for which nodelifecycle would evict its Pods,
	// and has no driver that could attach a volume.
	c.controllers = exec.Command(binary, "--kubeconfig", user.Kubeconfig, "--secure-port=0", "--leader-elect=false",
		"--kube-api-qps=200", "--kube-api-burst=200", "--controllers=*,-serviceaccount-token,-nodelifecycle,-attachdetach")
	if err := c.controllers.Start(); err != nil {
		return err
	}
	c.kubelet, err = kubelet.Start(user.Config)
	return err
}

// StopServer stops the API server alone, and returns when it has ended.
func (c *Cluster) StopServer() error { return c.env.ControlPlane.GetAPIServer().Stop() }

// ResumeServer starts the API server again, with its data and its port.
func (c *Cluster) ResumeServer() error { return c.env.ControlPlane.GetAPIServer().Start() }

// Stop ends every process and removes every file.
func (c *Cluster) Stop() error {
	var errs []error
	if c.kubelet != nil {
		c.kubelet.Stop()
	}
	if c.controllers != nil && c.controllers.Process != nil {
		errs = append(errs, c.controllers.Process.Kill())
		_ = c.controllers.Wait() // it reports the kill
	}
	if c.env != nil {
		errs = append(errs, c.env.Stop())
	}
	return errors.Join(append(errs, os.RemoveAll(c.dir))...)
}

// Main is the TestMain of a package that needs a cluster.
func Main(cluster **Cluster, run func() int) int {
	c, err := Start(true)
	if err != nil {
		fmt.Fprintln(os.Stderr, "cannot start the test cluster:", err)
		return 1
	}
	*cluster = c
	code := run()
	if err := c.Stop(); err != nil {
		fmt.Fprintln(os.Stderr, "cannot stop the test cluster:", err)
		return 1
	}
	return code
}
