// Package ros1_test runs the modnav binary against Debian's roscore, roslaunch and rostopic, on loopback.
package ros1_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience is for a busy machine. Nothing waits it out when all is well.
const patience = 90 * time.Second

// A graph is a ROS master of the test's own, and a package path that holds modnav.
type graph struct {
	*testing.T
	folder      string
	environment []string
}

func newGraph(t *testing.T) *graph {
	if os.Getenv("MODNAV_ROS1") == "" {
		t.Skip("needs ROS 1; .ci/ros1 installs it and runs this test")
	}
	g := &graph{T: t, folder: t.TempDir()}
	for _, shared := range []string{"package.xml", "launch"} {
		original, err := filepath.Abs("../../" + shared)
		g.must(err)
		g.must(os.MkdirAll(g.path("modnav"), 0o777))
		g.must(os.Symlink(original, g.path("modnav/"+shared)))
	}
	if output, err := exec.Command("go", "build", "-o", g.path("modnav/modnav"), "modnav/cmd/modnav").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	g.must(err)
	g.must(free.Close())
	g.environment = []string{
		"PATH=/usr/bin:/bin", "PYTHONUNBUFFERED=1", "HOME=" + g.folder, "ROS_PACKAGE_PATH=" + g.folder + ":/usr/share",
		"ROS_IP=127.0.0.1", "ROS_MASTER_URI=http://" + free.Addr().String(),
	}
	g.start("roscore", "-p", fmt.Sprint(free.Addr().(*net.TCPAddr).Port)).await("started core service")
	return g
}

// under returns the graph for a subtest, at whose end the programs that it starts are stopped.
func (g *graph) under(t *testing.T) *graph { return &graph{t, g.folder, g.environment} }

func (g *graph) must(err error) {
	g.Helper()
	if err != nil {
		g.Fatal(err)
	}
}

func (g *graph) path(name string) string { return filepath.Join(g.folder, name) }

func (g *graph) write(name, content string) string {
	g.must(os.WriteFile(g.path(name), []byte(content), 0o666))
	return g.path(name)
}

type program struct {
	*graph
	command *exec.Cmd
	log     string
	ended   chan struct{}
}

func (g *graph) start(name string, arguments ...string) *program {
	g.Helper()
	log, err := os.CreateTemp(g.folder, "*.log")
	g.must(err)
	ctx, interrupt := context.WithCancel(context.Background())
	p := &program{graph: g, command: exec.CommandContext(ctx, name, arguments...), log: log.Name(), ended: make(chan struct{})}
	p.command.Env, p.command.Stdout, p.command.Stderr, p.command.WaitDelay = g.environment, log, log, patience/3
	p.command.Cancel = func() error { return p.command.Process.Signal(syscall.SIGINT) }
	g.Cleanup(interrupt)
	g.must(p.command.Start())
	g.must(log.Close())
	go func() {
		_ = p.command.Wait() // status reads the outcome
		close(p.ended)
	}()
	g.Cleanup(func() {
		interrupt()
		if <-p.ended; g.Failed() {
			output := p.output()
			g.Logf("%s %v:\n%s", name, arguments, output[max(0, len(output)-3000):])
		}
	})
	return p
}

func (g *graph) modnav(arguments ...string) *program {
	g.Helper()
	return g.start(g.path("modnav/modnav"), append([]string{"node", "--ros1"}, arguments...)...)
}

// publish latches a message with rostopic, until the test ends.
func (g *graph) publish(topic, messageType, message string) {
	g.Helper()
	g.start("rostopic", "pub", topic, messageType, message)
}

func (p *program) output() string {
	text, err := os.ReadFile(p.log)
	p.must(err)
	return string(text)
}

func (g *graph) eventually(what string, done func() bool) {
	g.Helper()
	for end := time.Now().Add(patience); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(end) {
			g.Fatalf("waited in vain for %s", what)
		}
	}
}

func (p *program) await(words string) *program {
	p.Helper()
	p.eventually(fmt.Sprintf("%v to print %q", p.command.Args, words), func() bool { return strings.Contains(p.output(), words) })
	return p
}

func (p *program) expectStatus(want int) {
	p.Helper()
	select {
	case <-p.ended:
		if got := p.command.ProcessState.ExitCode(); got != want {
			p.Fatalf("%v ended with status %d, want %d", p.command.Args, got, want)
		}
	case <-time.After(patience):
		p.Fatalf("%v does not end", p.command.Args)
	}
}
