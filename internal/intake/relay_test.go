package intake

import (
	"bytes"
	"net"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// tamper sees each chunk on its way, and returns what to pass on. Nil cuts the connection.
type tamper func(chunk []byte) []byte

func untouched(chunk []byte) []byte { return chunk }

// relay passes connections on to a test's own server, and returns its address. Each connection gets
// its tampers from plan.
func relay(t *testing.T, server string, plan func() (toServer, toClient tamper)) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	var copies sync.WaitGroup
	t.Cleanup(func() {
		_ = listener.Close()
		copies.Wait()
	})
	copies.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			upstream, err := net.Dial("tcp", server)
			if err != nil {
				_ = client.Close()
				continue
			}
			toServer, toClient := plan()
			copies.Go(func() { pass(client, upstream, toServer) })
			copies.Go(func() { pass(upstream, client, toClient) })
		}
	})
	return listener.Addr().String()
}

func pass(from, to net.Conn, change tamper) {
	defer func() { _, _ = from.Close(), to.Close() }()
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		chunk := change(buffer[:n])
		if chunk == nil {
			return
		}
		if _, err := to.Write(chunk); err != nil {
			return
		}
	}
}

// cutAtCommits cuts every third landing: in turn before PostgreSQL gets it, and after it has committed.
func cutAtCommits(requestsCut, repliesCut *atomic.Int64) func() (tamper, tamper) {
	var landings atomic.Int64
	return func() (tamper, tamper) {
		var doomed atomic.Bool
		toServer := func(chunk []byte) []byte {
			if bytes.Contains(chunk, []byte("reckon.land(")) {
				switch landings.Add(1) % 6 {
				case 2:
					requestsCut.Add(1)
					return nil
				case 5:
					doomed.Store(true)
				}
			}
			return chunk
		}
		return toServer, func(chunk []byte) []byte {
			if doomed.Load() {
				repliesCut.Add(1)
				return nil
			}
			return chunk
		}
	}
}
