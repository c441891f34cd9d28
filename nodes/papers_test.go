package nodes

import (
	"strings"
	"testing"

	"modnav/pkg/mnn"
	"modnav/pkg/robot"
)

func TestConstantsAreSetByName(t *testing.T) {
	p := Defaults(robot.Robot{}).Papers
	if err := p.Set(MNN, "mnn.system=base", " mnn.patience = 7", "mnn.stride=.2"); err != nil {
		t.Fatal(err)
	}
	if p.MNN.System != mnn.Base || p.MNN.Patience != 7 || p.MNN.Stride != 0.2 {
		t.Errorf("got %+v", p.MNN)
	}
}

func TestBadConstantsNameTheCause(t *testing.T) {
	for _, c := range []struct {
		method           Method
		assignment, want string
	}{
		{Full, "fdes.near=0.2", "only the methods mnn and fdes"},
		{MNN, "fdes.near=0.2", "it has mnn.system, mnn.stride"},
		{MNN, "mnn.system=all", "not one of base, supervisor"},
		{MNN, "mnn.patience=1.5", "not a whole number"},
		{MNN, "mnn.agreement_window=0", "not from 1 to"},
		{FDES, "fdes.near", "write NAME=VALUE"},
		{FDES, "fdes.speed=NaN", "NaN is not from"},
		{FDES, "fdes.cooperation=30", "30 is not from 0 to 3.142"},
		{FDES, "fdes.near=0.7", "less than fdes.far"},
	} {
		p := Defaults(robot.Robot{}).Papers
		if err := p.Set(c.method, c.assignment); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s under %s: got %v, want %q", c.assignment, c.method, err, c.want)
		}
	}
}
