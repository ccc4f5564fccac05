package main

import (
	"net"
	"time"
)

// startRelay returns the address of a loopback relay to target that adds a round
// trip's latency and does not limit throughput. It lasts as long as the process.
func startRelay(target string, roundTrip time.Duration) (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial("tcp", target)
			if err != nil {
				_ = client.Close()
				continue
			}
			go delay(client, server, roundTrip/2)
			go delay(server, client, roundTrip/2)
		}
	}()
	return listener.Addr().String(), nil
}

func delay(from, to net.Conn, by time.Duration) {
	type chunk struct {
		data []byte
		due  time.Time
	}
	chunks := make(chan chunk, 4096)
	go func() {
		defer close(chunks)
		buffer := make([]byte, 64<<10)
		for {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			chunks <- chunk{append([]byte(nil), buffer[:n]...), time.Now().Add(by)}
		}
	}()
	for c := range chunks {
		time.Sleep(time.Until(c.due))
		_, _ = to.Write(c.data) // a closed connection ends the other direction too
	}
	_ = to.Close()
}
