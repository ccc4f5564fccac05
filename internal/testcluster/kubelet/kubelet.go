// Package kubelet stands in for a node: its kubelet, the scheduler and a volume
// provisioner. It runs no container. It reports the status that a Pod's images ask
// for, and the real controllers do the rest. testdata/script/README.md lists the
// words that an image can have.
package kubelet

import (
	"context"
	"fmt"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	listers "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
)

// Kubelet looks after every Pod and claim of a cluster, one at a time.
type Kubelet struct {
	client    kubernetes.Interface
	informers informers.SharedInformerFactory
	pods      listers.PodLister
	claims    listers.PersistentVolumeClaimLister
	volumes   listers.PersistentVolumeLister
	queue     workqueue.TypedRateLimitingInterface[item]

	// A Pod's own timestamps are whole seconds, too coarse for a Job that takes one.
	started map[types.UID]time.Time

	cancel context.CancelFunc
	worker sync.WaitGroup
}

type kind int

const (
	podKind kind = iota
	claimKind
	volumeKind
)

// item is an object to look at again.
type item struct {
	kind kind
	cache.ObjectName
}

// Start registers the node and serves it until Stop.
func Start(config *rest.Config) (*Kubelet, error) {
	config = rest.CopyConfig(config)
	config.UserAgent = "kubelet" // names the field manager, which would else be the test binary
	config.WarningHandler = rest.NoWarnings{}
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	factory := informers.NewSharedInformerFactory(client, 0)
	core := factory.Core().V1()
	backoff := workqueue.NewTypedItemExponentialFailureRateLimiter[item](10*time.Millisecond, time.Second)
	k := &Kubelet{
		client:    client,
		informers: factory,
		pods:      core.Pods().Lister(),
		claims:    core.PersistentVolumeClaims().Lister(),
		volumes:   core.PersistentVolumes().Lister(),
		queue:     workqueue.NewTypedRateLimitingQueue(backoff),
		started:   map[types.UID]time.Time{},
		cancel:    cancel,
	}
	if err := k.start(ctx); err != nil {
		k.Stop()
		return nil, fmt.Errorf("starting the stand-in kubelet: %w", err)
	}
	return k, nil
}

func (k *Kubelet) start(ctx context.Context) error {
	if err := k.registerNode(ctx); err != nil {
		return err
	}
	core := k.informers.Core().V1()
	for kind, informer := range map[kind]cache.SharedIndexInformer{
		podKind:    core.Pods().Informer(),
		claimKind:  core.PersistentVolumeClaims().Informer(),
		volumeKind: core.PersistentVolumes().Informer(),
	} {
		if _, err := informer.AddEventHandler(k.enqueuer(kind)); err != nil {
			return err
		}
	}
	k.informers.Start(ctx.Done())
	k.worker.Go(func() { k.work(ctx) })
	return nil
}

// Stop returns when the kubelet makes no more requests.
func (k *Kubelet) Stop() {
	k.cancel()
	k.queue.ShutDown()
	k.worker.Wait()
	k.informers.Shutdown()
}

func (k *Kubelet) enqueuer(kind kind) cache.ResourceEventHandlerFuncs {
	enqueue := func(object any) {
		if name, err := cache.ObjectToName(object); err == nil {
			k.queue.Add(item{kind, name})
		}
	}
	return cache.ResourceEventHandlerFuncs{
		AddFunc:    enqueue,
		UpdateFunc: func(_, object any) { enqueue(object) },
	}
}

func (k *Kubelet) work(ctx context.Context) {
	for {
		next, stopped := k.queue.Get()
		if stopped {
			return
		}
		// Errors are routine, since the cache lags behind the controllers' writes.
		if err := k.sync(ctx, next); err != nil {
			k.queue.AddRateLimited(next)
		} else {
			k.queue.Forget(next)
		}
		k.queue.Done(next)
	}
}

// sync takes an object one step further. A lister fails only for one that is gone.
func (k *Kubelet) sync(ctx context.Context, next item) error {
	switch next.kind {
	case podKind:
		if pod, err := k.pods.Pods(next.Namespace).Get(next.Name); err == nil {
			return k.syncPod(ctx, pod)
		}
	case claimKind:
		if claim, err := k.claims.PersistentVolumeClaims(next.Namespace).Get(next.Name); err == nil {
			return k.provision(ctx, claim)
		}
	case volumeKind:
		if volume, err := k.volumes.Get(next.Name); err == nil {
			return k.reclaim(ctx, volume)
		}
	}
	return nil
}
