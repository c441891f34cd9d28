// Command msggen writes the .msg files of modnav's own types, from their Go structs, into the folder msg.
package main

import (
	"log"
	"os"
	"path/filepath"
	"strings"

	"modnav/msgs/topics"
	"modnav/pkg/ros/wire"
)

func main() {
	if err := write("msg"); err != nil {
		log.Fatal(err)
	}
}

func write(folder string) error {
	files, err := definitions()
	if err != nil {
		return err
	}
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o755); err != nil {
		return err
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// definitions returns each file's content by its name.
func definitions() (map[string]string, error) {
	files := map[string]string{}
	for _, channel := range topics.All {
		codec, err := wire.For(channel.Type, wire.Jazzy)
		if err != nil {
			return nil, err
		}
		for _, schema := range append(codec.Schema().Parts(), codec.Schema()) {
			if name, ours := strings.CutPrefix(schema.ShortName(), "modnav/"); ours {
				files[name+".msg"] = "# Generated from the Go struct, which explains each field, by go generate ./msgs.\n" + schema.Text()
			}
		}
	}
	return files, nil
}
