// Package saving kills a process while it saves a file.
package saving
