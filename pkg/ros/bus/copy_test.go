package bus

import (
	"reflect"
	"testing"
)

type part struct {
	Name   string
	Values []float64
}

type whole struct {
	Fixed [2]part
	Parts []part
	Count int
}

func TestCopySharesNothingAndSoonStopsAllocating(t *testing.T) {
	fresh := func() whole {
		return whole{Fixed: [2]part{{"a", []float64{1}}, {"b", []float64{2}}}, Parts: []part{{"c", []float64{3, 4}}}, Count: 5}
	}
	src, dst := fresh(), whole{Parts: make([]part, 9)}
	Copy(&dst, &src)
	src.Fixed[1].Values[0], src.Parts[0].Values[1] = 0, 0
	if !reflect.DeepEqual(dst, fresh()) {
		t.Errorf("the copy is %v, want %v", dst, fresh())
	}
	if allocations := testing.AllocsPerRun(10, func() { Copy(&dst, &src) }); allocations > 0 {
		t.Errorf("a second copy allocates %v times", allocations)
	}
}
