//go:build extended

package recipes

import (
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"reckon/internal/store/storetest"
	"reckon/internal/test/e2e"
	"reckon/internal/test/testenv"
)

const chart = "deploy/helm/reckon"

type probe struct {
	HTTPGet struct{ Path string } `yaml:"httpGet"`
}

type pod struct {
	Security struct {
		RunAsNonRoot bool `yaml:"runAsNonRoot"`
	} `yaml:"securityContext"`
	Volumes []struct {
		ConfigMap struct{ Name string } `yaml:"configMap"`
	}
	Containers []struct {
		Args    []string
		EnvFrom []struct {
			SecretRef struct{ Name string } `yaml:"secretRef"`
		} `yaml:"envFrom"`
		Liveness  probe `yaml:"livenessProbe"`
		Readiness probe `yaml:"readinessProbe"`
	}
}

type manifest struct {
	Data map[string]string
	Spec struct {
		Template struct {
			Metadata struct{ Labels map[string]string }
			Spec     pod
		}
	}
}

// render returns the chart's objects by kind and name, as in "Job/plant-migrate".
func render(t *testing.T, values ...string) map[string]manifest {
	succeed(t, "helm", append([]string{"lint", "--strict", chart}, values...)...)
	text := succeed(t, "helm", append([]string{"template", "plant", chart}, values...)...)
	objects := map[string]manifest{}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var object struct {
			Kind     string
			Metadata struct{ Name string }
			Body     manifest `yaml:",inline"`
		}
		err := decoder.Decode(&object)
		if errors.Is(err, io.EOF) {
			return objects
		}
		require.NoError(t, err, text)
		objects[object.Kind+"/"+object.Metadata.Name] = object.Body
	}
}

// There is no cluster, so the test runs each pod's command itself, and asks what its probes would ask.
func TestExtendedHelmChartRunsItsWorkers(t *testing.T) {
	broker := testenv.NewMosquitto(t, testenv.MosquittoOptions{})
	empty := testenv.Database(t)
	site := e2e.NewSite(t, e2e.Options{Broker: broker.URL}).WithFile(func(o *e2e.Options) {
		// Helm would turn `off` into false, if it read the file.
		o.Database, o.Config = "${DATABASE_URL}", "compression: off"
	})
	t.Setenv("DATABASE_URL", empty)
	file := filepath.Join(site.Dir, "reckon.yaml")
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	objects := render(t, "--set", "image=reckon:v2", "--set", "secrets={logins}", "--set-file", "config="+file)

	for _, name := range []string{"Job/plant-migrate", "Deployment/plant-pipeline", "Deployment/plant-console"} {
		require.Contains(t, objects, name)
		pod := objects[name].Spec.Template.Spec
		container := pod.Containers[0]
		require.True(t, pod.Security.RunAsNonRoot, name)
		require.Equal(t, "logins", container.EnvFrom[0].SecretRef.Name, name)
		require.Equal(t, string(text), objects["ConfigMap/"+pod.Volumes[0].ConfigMap.Name].Data["reckon.yaml"], name)
		if strings.HasPrefix(name, "Job/") {
			site.Run(0, container.Args...)
			continue
		}
		worker := site.WithFile(func(*e2e.Options) {})
		worker.Command(container.Args...).Start(t).WaitFor("the worker is running")
		for _, probe := range []probe{container.Liveness, container.Readiness} {
			testenv.Eventually(t, name+" answers "+probe.HTTPGet.Path, func() bool {
				answer, err := http.Get("http://" + worker.HTTP + probe.HTTPGet.Path)
				return err == nil && answer.Body.Close() == nil && answer.StatusCode == http.StatusOK
			})
		}
	}
	http.DefaultClient.CloseIdleConnections()
	broker.Publish(testenv.Message{Topic: "plant/oven", Payload: []byte("181.5")})
	storetest.Open(t, empty).AwaitDrained(e2e.Stream, 1)
	require.Equal(t, "false", objects["Deployment/plant-pipeline"].Spec.Template.Metadata.Labels["reckon/http"],
		"the console would leave the Service whenever the broker is down")
}

func TestExtendedHelmChartNamesWhatIsMissing(t *testing.T) {
	for values, complaint := range map[string]string{
		"config=x": "--set image=",
		"image=x":  "--set-file config=",
		"image=x,config=x,workers.console.roles={web}": `workers.console.roles has "web"`,
		"image=x,config=x,workers.more.replicas=1":     "workers.more has no roles",
	} {
		_, said, err := run("helm", "template", "plant", chart, "--set", values)
		require.Error(t, err, values)
		require.Contains(t, said, complaint)
	}
}
