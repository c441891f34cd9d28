// Package mapping tests the mapper node in the whole stack, and `modnav map` on its recordings and on real logs.
package mapping
